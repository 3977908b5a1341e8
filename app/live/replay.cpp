#include "app/live/replay.h"

#include "kernels/runtime/free_memory.h"

namespace kernelscope::live {
namespace {

/// A GPU copies fastest between addresses that are aligned alike.
std::size_t padded_size(std::span<std::byte> memory) { return emulator::align_up(memory.size(), 256); }

}  // namespace

bool Replay::save_inputs(Device device, Program& program, std::span<std::byte> canvas) {
  program.finish();
  std::optional<std::vector<std::span<std::byte>>> written = program.written_memory(canvas);
  if (!written) return false;
  written_ = std::move(*written);
  bytes_ = 0;
  for (const std::span<std::byte> memory : written_) bytes_ += padded_size(memory);
  if (2 * bytes_ > copies_.size()) {
    copies_ = {};
    // The copies leave as much free as they take, for arrays that grow.
    if (4 * bytes_ > free_bytes(device)) return false;
    copies_ = {device, 2 * bytes_};
  }
  copy(Direction::kSave, 0);
  return true;
}

void Replay::rewind() { copy(Direction::kRestore, 0); }

void Replay::run_again(Program& program, const std::function<void()>& launch) {
  copy(Direction::kSave, bytes_);
  rewind();
  program.silence();  // the guarded run has printed already
  launch();
  program.finish();
  copy(Direction::kRestore, bytes_);
}

void Replay::copy(Direction direction, std::size_t offset) {
  for (const std::span<std::byte> memory : written_) {
    std::byte* kept = copies_.data() + std::exchange(offset, offset + padded_size(memory));
    const bool saves = direction == Direction::kSave;
    copy_bytes(copies_.device(), saves ? kept : memory.data(), saves ? memory.data() : kept, memory.size());
  }
}

}  // namespace kernelscope::live
