// Other programs, started with no shell between, so that an argument is only ever text.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/os/scratch.h"

namespace kernelscope {

using Words = std::vector<std::string>;

/// Is killed if it outlives this object.
class Subprocess {
 public:
  /// With kPassedOn or kKeptWithOurInput it also reads our standard input, and cannot be fed. kKeptWithInputFile is for
  /// one of many: if our standard input is a file it reads that from the start, and otherwise it is as kKept.
  enum class Output : std::uint8_t { kKept, kPassedOn, kKeptWithOurInput, kKeptWithInputFile };
  /// Ctrl-C and a closed terminal signal a whole process group.
  enum class Group : std::uint8_t { kOurs, kItsOwn };

  /// Its environment is ours, with `variables`, each NAME=VALUE. Throws Unavailable if there is no such program.
  explicit Subprocess(Words command, Output output = Output::kKept, Group group = Group::kOurs, Words variables = {});
  ~Subprocess();
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;

  /// To its standard input. False if it has stopped reading.
  [[nodiscard]] bool feed(std::span<const std::byte> bytes) const;
  /// Ends its input. The exit status; as a shell gives it, if a signal ended the process.
  int wait();
  /// Ends its input too. It returns soon after the process ends, or else after that time.
  [[nodiscard]] bool ends_within(double seconds);
  [[nodiscard]] bool is_running();
  /// Asks it to end, if it has not. Any thread may call this.
  void terminate() const;
  /// Ends it at once, and if it has a group of its own, also whatever it has started. Any thread may call this.
  void kill() const;
  [[nodiscard]] std::size_t resident_bytes() const;
  /// What it has written to stdout and stderr so far.
  [[nodiscard]] std::size_t output_bytes() const { return out_.size() + err_.size(); }
  [[nodiscard]] std::string out() const { return out_.contents(); }
  [[nodiscard]] std::string err() const { return err_.contents(); }

 private:
  void reap(int options);

  Descriptor input_;
  ScratchFile out_;
  ScratchFile err_;
  Group group_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// Empty if it is not set.
std::string_view environment_variable(const char* name);

/// Where this program's file is.
std::string own_program();

/// Replaces this process with `command`, by exec. Returns only by throwing.
[[noreturn]] void become(Words command);

}  // namespace kernelscope
