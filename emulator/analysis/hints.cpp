// Turns a kernel's counters into advice.
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "emulator/analysis/results.h"
#include "emulator/ptx/module.h"

namespace kernelscope::emulator {
namespace {

constexpr std::size_t kMaxHints = 3;
/// A hint is shown only if it may save more than this share of the kernel's cost. A smaller one would only distract.
constexpr double kMinSaving = 0.04;

struct Candidate {
  double saving;  // in the units of Counters::cost
  Hint hint;
};

double real(Word count) { return static_cast<double>(count); }

/// With a decimal only where a small number needs one.
std::string rounded(double value) {
  const long tenths = std::lround(10 * value);
  if (tenths % 10 == 0 || value >= 10) return std::to_string(std::lround(value));
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
}

std::string each_request(Word count, const Traffic& traffic) { return rounded(real(count) / real(traffic.requests)); }

/// The distance from one lane's address to the next lane's, if the first few agree on it; otherwise 0.
Word stride_of(const WarpAccess& access) {
  std::vector<std::int64_t> steps;
  for (std::uint32_t lanes = access.lanes; steps.size() < 3 && (lanes & (lanes - 1)) != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const int next = std::countr_zero(lanes & (lanes - 1));
    steps.push_back(static_cast<std::int64_t>(access.offsets[next] - access.offsets[lane]) / (next - lane));
  }
  return steps.size() == 3 && std::ranges::count(steps, steps[0]) == 3 ? std::abs(steps[0]) : 0;
}

class Adviser {
 public:
  explicit Adviser(const KernelProfile& kernel) : kernel_(&kernel), total_(kernel.counters()) {}

  std::vector<Hint> hints() {
    for (const LineProfile& line : kernel_->lines) {
      for (const WarpAccess& access : line.accesses)
        access.space == Space::kGlobal ? advise_on_sectors(line, access) : advise_on_banks(line, access);
      advise_on_atomics(line);
    }
    advise_on_divergence();
    advise_on_reuse();
    advise_on_local_memory();
    advise_on_launch();
    std::ranges::stable_sort(candidates_, std::greater(), &Candidate::saving);
    std::vector<Hint> best;
    for (const Candidate& candidate : candidates_) {
      if (best.size() < kMaxHints && candidate.saving > kMinSaving * total_.cost()) best.push_back(candidate.hint);
    }
    return best;
  }

 private:
  void suggest(double saving, const LineProfile& line, const std::string& text) {
    if (ptx::is_library_header(line.file)) return;  // the user cannot change that
    candidates_.push_back({saving, {line.file, line.line, "line " + std::to_string(line.line) + " " + text}});
  }
  void suggest(double saving, const std::string& text) { candidates_.push_back({saving, {.text = text}}); }

  [[nodiscard]] const LineProfile& line_with_most(const auto& count) const {
    return *std::ranges::max_element(kernel_->lines, {}, [&](const LineProfile& line) { return count(line.counters); });
  }

  void advise_on_sectors(const LineProfile& line, const WarpAccess& access) {
    const Traffic& traffic = access.writes ? line.counters.global_store : line.counters.global_load;
    if (2 * traffic.transactions < 3 * traffic.ideal) return;
    const Word stride = stride_of(access);
    std::string what = "scattered addresses";
    if (std::cmp_greater(stride, access.bytes))
      what = stride >= 128 ? "a column" : "with a stride of " + std::to_string(stride) + " bytes";
    suggest(real(traffic.transactions - traffic.ideal), line,
            (access.writes ? "writes " : "reads ") + what + ": " + each_request(traffic.transactions, traffic) +
                " sectors a request where " + each_request(traffic.ideal, traffic) +
                " would do; give neighbouring threads neighbouring elements");
  }

  void advise_on_banks(const LineProfile& line, const WarpAccess& access) {
    const Traffic& traffic = access.writes ? line.counters.shared_store : line.counters.shared_load;
    if (4 * traffic.transactions < 5 * traffic.ideal) return;
    const bool is_column = stride_of(access) >= 64;
    suggest(real(traffic.transactions - traffic.ideal), line,
            std::string(access.writes ? "writes" : "reads") +
                " shared memory with bank conflicts: " + each_request(traffic.transactions, traffic) +
                " wavefronts a request where " + each_request(traffic.ideal, traffic) + " would do; " +
                (is_column ? "pad each row by one element" : "give neighbouring threads neighbouring words"));
  }

  void advise_on_atomics(const LineProfile& line) {
    // The blocks also queue for each other's atomics, so one on global memory costs far more than a load.
    constexpr double kTurnCost = 8;
    const Traffic& traffic = line.counters.global_atomic;
    if (traffic.transactions < 2 * traffic.requests) return;
    suggest(kTurnCost * real(traffic.transactions - traffic.requests), line,
            "has " + each_request(traffic.transactions, traffic) +
                " lanes of a warp update one global address in turn; combine them in shared memory first");
  }

  void advise_on_divergence() {
    const double lanes = total_.active_lanes() / real(std::min<Word>(kernel_->threads, kWarpSize));
    if (total_.divergent_branches == 0 || lanes > 0.8) return;
    const LineProfile& line = line_with_most([](const Counters& counters) { return counters.divergent_branches; });
    if (10 * line.counters.divergent_branches < line.counters.branches) return;
    suggest((1 - lanes) * real(total_.warp_instructions) / 4, line,
            "divides its warps " +
                rounded(100 * real(line.counters.divergent_branches) / real(line.counters.branches)) +
                "% of the time, and only " + rounded(total_.active_lanes()) +
                " of 32 lanes are at work; let neighbouring threads take the same way");
  }

  /// Tiling helps a kernel that makes many global loads for each store, and does little arithmetic for each load.
  void advise_on_reuse() {
    const Traffic& loads = total_.global_load;
    const Word stores = total_.global_store.requests;
    if (stores == 0 || loads.requests < 16 * stores || total_.flops == 0 || total_.shared_load.requests > 0 ||
        total_.arithmetic_intensity() > 2)
      return;
    suggest(real(loads.ideal) / 2,
            line_with_most([](const Counters& counters) { return counters.global_load.requests; }),
            "loads the most: the kernel makes " + rounded(real(loads.requests) / real(stores)) +
                " global loads for each store; if threads read the same elements, keep a tile in shared memory");
  }

  void advise_on_local_memory() {
    if (total_.local_requests == 0) return;
    suggest(4 * real(total_.local_requests),
            line_with_most([](const Counters& counters) { return counters.local_requests; }),
            "uses local memory, which is as slow as global; an array stays in registers only if its indices are "
            "known at compile time");
  }

  void advise_on_launch() {
    const Word threads = kernel_->threads;
    if (kernel_->largest_launch < 1024) return;  // too small for its shape to matter
    const Word whole = align_up(threads, kWarpSize);
    if (whole != threads) {
      suggest(total_.cost() * real(whole - threads) / real(whole),
              "a block of " + std::to_string(threads) + " threads leaves " + std::to_string(whole - threads) +
                  " lanes of its last warp idle; use a multiple of 32");
    } else if (kernel_->occupancy < 0.3) {
      suggest(total_.cost() * (0.3 - kernel_->occupancy),
              "occupancy is " + rounded(100 * kernel_->occupancy) + "%, with " + std::to_string(threads) +
                  " threads a block, " + std::to_string(kernel_->registers) + " registers a thread and " +
                  std::to_string(kernel_->shared_bytes) + " bytes of shared memory; few warps can hide a load's delay");
    }
  }

  const KernelProfile* kernel_;
  Counters total_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<Hint> KernelProfile::hints() const { return Adviser(*this).hints(); }

}  // namespace kernelscope::emulator
