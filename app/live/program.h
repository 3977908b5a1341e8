// A loaded live file with its state. It plans a frame, and then launches what was planned.
#pragma once

#include <functional>
#include <map>

#include "app/core/checks.h"
#include "app/io/data.h"
#include "app/live/fenced_memory.h"
#include "app/live/guard.h"

namespace kernelscope::live {

class Program {
 public:
  /// A GPU runs the guarded kernels.
  Program(Device device, const Binary& binary) : Program(device, binary, device.is_gpu()) {}
  /// The emulator can run them too, to show that they are safe.
  Program(Device device, const Binary& binary, bool is_guarded);

  [[nodiscard]] Module& module() const { return *module_; }
  [[nodiscard]] std::span<const Declared> declared() const { return declared_; }

  [[nodiscard]] bool is_guarded() const { return guard_.has_value(); }
  /// Sets the time limit of each guarded launch; 0 means none.
  void set_timeout(double seconds);
  void set_checking(const Checking& checking);
  /// Waits for the guarded launches so far. Throws CaughtFault if the guard has found something in one.
  void finish();

  /// Makes the next frame frame 0, with all state set to zero.
  void restart();
  [[nodiscard]] bool is_at_start() const { return frames_ == 0; }
  [[nodiscard]] bool has_state() const { return !states_.empty(); }

  /// Runs the file's plan(), and restarts if that resizes any state. If it throws, nothing is planned.
  void plan(PlanInputs inputs);
  [[nodiscard]] const Outline& outline() const { return outline_; }
  /// The planned launches, not including the fills and the checks.
  [[nodiscard]] std::span<const Launch> launches() const { return launches_; }
  [[nodiscard]] std::string name_of(const Launch& launch) const { return module_->name_of(launch); }

  /// A wrapper that launch() calls for each launch, with the launch's index and a function that performs it. The
  /// `canvas` that launch() takes is in device memory.
  using Around = std::function<void(std::size_t, const std::function<void()>&)>;
  void launch(std::span<std::byte> canvas, const Around& around = {});
  /// The two halves of launch(), so that a benchmark can time the second alone.
  void fill(std::span<std::byte> canvas);
  void launch_kernels(std::span<std::byte> canvas, const Around& around = {});
  /// Makes the same launches without the guard. Memory must hold exactly what it held before their last guarded run,
  /// which must have found nothing.
  void launch_unguarded(std::span<std::byte> canvas, const Around& around = {});
  /// Returns the memory that the guarded launch_kernels() could change, or nothing if that includes malloc()'s heap.
  std::optional<std::vector<std::span<std::byte>>> written_memory(std::span<std::byte> canvas);
  /// Checks the results of the launches that have been made.
  void check(std::span<std::byte> canvas, std::size_t budget, Checks& checks);
  /// What the file named as its result(), if anything.
  std::optional<Array> result(std::span<std::byte> canvas);
  /// The memory of outline().states[index].
  [[nodiscard]] std::span<std::byte> state(int index) const { return slots_.at(kFirstStateSlot + index); }
  /// Resolves a placeholder pointer to the real memory, from that position to the end of its array. Returns nothing if
  /// `word` is not a placeholder or no longer refers to an array.
  [[nodiscard]] std::optional<std::span<std::byte>> resolve_placeholder(Word word) const;
  /// Turns printf off, because nothing collects its text outside a supervised step.
  void silence();

 private:
  void run_planner(const PlanInputs& inputs);
  [[nodiscard]] bool resizes_state() const;
  [[nodiscard]] std::vector<NamedMemory> input_arrays() const;
  [[nodiscard]] std::vector<NamedMemory> all_arrays() const;
  /// Puts real addresses in place of the launch's placeholders, and notes in `arrays` which array each is from.
  [[nodiscard]] Launch resolved(Launch launch, std::span<NamedMemory> arrays) const;
  using Visit = std::function<void(const Launch&, std::span<const NamedMemory>)>;
  /// Calls `visit` for each of `launches`, with its real addresses filled in.
  void for_each_launch(std::span<const Launch> launches, std::span<std::byte> canvas, const Around& around,
                       const Visit& visit);
  void submit(const Launch& launch, std::span<const NamedMemory> arrays);
  void call(Word entry, std::span<const NamedMemory> arrays);

  Device device_;
  std::unique_ptr<Module> module_;
  std::optional<Guard> guard_;
  std::function<void(const emulator::Results&)> report_;
  std::vector<Declared> declared_;
  FencedMemory records_;  // the Declarations, then the Plan
  PlanInputs inputs_{};
  Outline outline_{};
  std::vector<Launch> launches_;
  std::vector<Launch> checks_;
  std::vector<Launch> fills_;
  std::map<std::string, FencedMemory> states_;
  std::array<std::span<std::byte>, kFirstStateSlot + kMaxStates> slots_;
  int frames_ = 0;
};

}  // namespace kernelscope::live
