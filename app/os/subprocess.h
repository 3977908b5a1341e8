// Other programs, started with no shell between, so that an argument is only ever text.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/os/scratch.h"

namespace kernelscope {

using Words = std::vector<std::string>;

/// Is killed if it outlives this object.
class Subprocess {
 public:
  /// With kPassedOn or kKeptWithOurInput it also reads our standard input, and cannot be fed.
  enum class Output : std::uint8_t { kKept, kPassedOn, kKeptWithOurInput };
  /// Ctrl-C and a closed terminal signal a whole process group.
  enum class Group : std::uint8_t { kOurs, kItsOwn };

  /// Throws Unavailable if there is no such program.
  explicit Subprocess(Words command, Output output = Output::kKept, Group group = Group::kOurs);
  ~Subprocess();
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;

  /// To its standard input. False if it has stopped reading.
  [[nodiscard]] bool feed(std::span<const std::byte> bytes) const;
  /// Ends its input. The exit status; as a shell gives it, if a signal ended the process.
  int wait();
  [[nodiscard]] bool is_running();
  /// Asks it to end, if it has not. Any thread may call this.
  void terminate() const;
  /// So far.
  [[nodiscard]] std::string out() const { return out_.contents(); }
  [[nodiscard]] std::string err() const { return err_.contents(); }

 private:
  void reap(int options);

  Descriptor input_;
  ScratchFile out_;
  ScratchFile err_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// Where this program's file is.
std::string own_program();

/// Turns this process into `command`. Returns only by throwing.
[[noreturn]] void become(Words command);

}  // namespace kernelscope
