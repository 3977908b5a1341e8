#include "app/live/guard.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "app/core/gpu_hang.h"
#include "app/live/printout.h"
#include "kernels/runtime/memory.h"

namespace kernelscope::live {
namespace {

namespace guard = emulator::guard;

constexpr std::size_t kMaxUnfinished = 4096;
/// Each thread of a larger grid looks at the clock as it starts, since so many short threads can add up to minutes.
constexpr Word kMaxThreadsUnwatched = Word{1} << 24U;
/// Even blocks that end at once take about a nanosecond each, and nothing can keep them from starting.
constexpr Word kMaxBlocks = Word{1} << 31U;
/// How long a kernel that has been told to stop may take to end.
constexpr double kGraceSeconds = 5;
/// For calls that nest to any depth. CUDA's own default is 1 KiB, and guarded functions have larger frames.
constexpr int kCallStackBytes = 8192;
constexpr int kLibraryStackBytes = 1024;  // for printf and malloc at the deepest call

}  // namespace

Guard::Guard(Device device, Module& module, const Binary& binary)
    : device_(device),
      module_(&module),
      guarded_(binary.guarded),
      record_on_device_(module.memory_at(module.address_of(guard::kRecord), sizeof(guard::Record))),
      regions_address_(module.address_of(guard::kRegions)) {
  reset_record();
  list_variables();
  if (std::ranges::none_of(guarded_->kernels, [](const auto& kernel) { return kernel.second.needs_stack; })) return;
  constexpr int kMinCallDepth = 8;
  const int frame_bytes = std::max(binary.function_frame_bytes, 16);
  call_depth_ = std::max(kCallStackBytes / frame_bytes, kMinCallDepth);
  module.reserve_stack(binary.kernel_frame_bytes + ((call_depth_ + 2) * frame_bytes) + kLibraryStackBytes);
}

void Guard::list_variables() {
  const GuardedCall call{guard::kListVariables, {}};
  module_->launch(entry_launch(kDeclareTag), {}, &call);
  std::vector<guard::Region> listed(guarded_->listed_variables);
  const std::size_t bytes = std::span(listed).size_bytes();
  copy_bytes(device_, listed.data(), module_->memory_at(regions_address_, bytes).data(), bytes);
  for (std::size_t i = 0; i < listed.size(); ++i) {
    const guard::Variable& variable = guarded_->variables[i];
    variables_.push_back({variable.title, listed[i].address, variable.bytes, variable.is_writable});
  }
}

void Guard::reset_record() {
  constexpr double kMaxTimeoutSeconds = 1e8;  // a longer time would overflow the count of ticks
  const double seconds = timeout_seconds_ > 0 ? std::min(timeout_seconds_, kMaxTimeoutSeconds) : kMaxTimeoutSeconds;
  record_ = {.limit = static_cast<std::int64_t>(seconds * guard::kTicksPerSecond),
             .heap_first = record_.heap_first,
             .heap_end = record_.heap_end};
  serial_ = 0;
  copy_bytes(device_, record_on_device_.data(), &record_, sizeof(record_));
}

void Guard::set_timeout(double seconds) {
  if (std::exchange(timeout_seconds_, seconds) != seconds) reset_record();
}

guard::GuardedLaunch Guard::describe(const Launch& launch, std::span<const NamedMemory> arrays) const {
  const auto arguments = std::as_bytes(std::span(launch.arguments));
  guard::GuardedLaunch described{.kernel = &guarded_->kernels.at(module_->kernel_of(launch).symbol),
                                 .arguments = {arguments.begin(), arguments.end()},
                                 .arrays = {}};
  described.arrays.reserve(arrays.size() + variables_.size());
  for (const auto& [name, bytes, words] : arrays) {
    if (bytes.data() != nullptr)
      described.arrays.push_back({name, std::bit_cast<Word>(bytes.data()), bytes.size(), true, words});
  }
  described.arrays.insert(described.arrays.end(), variables_.begin(), variables_.end());
  return described;
}

void Guard::send_regions(const guard::GuardedLaunch& launch) {
  std::vector<guard::Region> regions = launch.regions(regions_address_);
  if (regions == sent_regions_) return;
  wait();  // otherwise the copy would wait for the kernels, with no time limit
  const std::size_t bytes = std::span(regions).size_bytes();
  copy_bytes(device_, module_->memory_at(regions_address_, bytes).data(), regions.data(), bytes);
  sent_regions_ = std::move(regions);
}

bool Guard::is_full() const { return unfinished_.size() >= kMaxUnfinished; }

void Guard::launch(const Launch& launch, std::span<const NamedMemory> arrays) {
  const bool is_cooperative = launch.kind == Launch::Kind::kCooperative;
  const Word blocks = is_cooperative ? 1 : count_of(launch.blocks);
  if (blocks > kMaxBlocks && timeout_seconds_ > 0) {
    throw InputError(fmt::format("{}: a grid of {} blocks could not be stopped; the limit is {}, unless --timeout=0",
                                 module_->name_of(launch), blocks, kMaxBlocks));
  }
  guard::GuardedLaunch described = describe(launch, arrays);
  guard::LaunchHeader& header = described.header;
  header = {.serial = ++serial_, .dynamic_shared_bytes = launch.shared_bytes, .call_depth = call_depth_};
  if (blocks * count_of(launch.threads) > kMaxThreadsUnwatched) header.countdown = -1;
  GuardedCall call{described.kernel->symbol,
                   {},
                   emulator::align_up(described.kernel->own_parameter_bytes, sizeof(Word)),
                   launch.shared_bytes};
  // More shared memory could leave room for fewer blocks than a cooperative launch has.
  if (described.kernel->watches_warps && !is_cooperative &&
      std::cmp_greater(module_->spare_shared_bytes(launch), 2 * guard::kWarpWordsBytes)) {
    header.warp_words = static_cast<std::uint32_t>(emulator::align_up(launch.shared_bytes, sizeof(Word)));
    call.shared_bytes = header.warp_words + guard::kWarpWordsBytes;
  }
  if (described.kernel->has_lookups) send_regions(described);
  const std::vector<std::byte> extra = described.extra_parameter();
  call.last_parameter = extra;
  module_->launch(launch, arrays, &call);
  unfinished_.emplace_back(module_->name_of(launch), std::move(described));
  ++running_;
}

void Guard::wait() {
  const double seconds = timeout_seconds_ > 0 ? (timeout_seconds_ * static_cast<double>(running_)) + kGraceSeconds
                                              : std::numeric_limits<double>::max();
  if (std::exchange(running_, 0) == 0 || module_->finishes_within(seconds)) return;
  StdoutCapture::end_current();
  abandon_gpu(
      fmt::format("endless: a kernel was still running after {:g} s, and could not be stopped; its threads may "
                  "be waiting for each other at different barriers",
                  seconds));
}

std::optional<emulator::Finding> Guard::finish() {
  wait();
  if (unfinished_.empty()) return std::nullopt;
  const auto launches = std::exchange(unfinished_, {});
  copy_bytes(device_, &record_, record_on_device_.data(), sizeof(record_));
  std::optional<emulator::Finding> finding;
  for (const auto& [name, launch] : launches) {
    if (record_.site == 0 || launch.header.serial != record_.serial) continue;
    finding = guard::finding_of(*guarded_, launch, record_, timeout_seconds_);
    finding->kernel = name;
  }
  if (record_.site != 0 || serial_ + (2 * kMaxUnfinished) >= guard::kSerials) reset_record();
  return finding;
}

bool Guard::add_written(const Launch& launch, std::span<const NamedMemory> arrays,
                        std::vector<std::span<std::byte>>& written) const {
  const guard::GuardedLaunch described = describe(launch, arrays);
  for (const guard::Array* array : described.written(*guarded_)) {
    const bool is_variable = array >= described.arrays.data() + (described.arrays.size() - variables_.size());
    const std::span<std::byte> memory = is_variable
                                            ? module_->memory_at(array->address, array->bytes)
                                            : std::span(std::bit_cast<std::byte*>(array->address), array->bytes);
    if (std::ranges::count(written, memory.data(), &std::span<std::byte>::data) == 0) written.push_back(memory);
  }
  return !described.kernel->uses_heap;
}

}  // namespace kernelscope::live
