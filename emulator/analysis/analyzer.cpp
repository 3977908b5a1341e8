#include "emulator/analysis/analyzer.h"

#include <algorithm>

#include "emulator/analysis/block_checks.h"

namespace kernelscope::emulator {
namespace {

constexpr Word kMaxUnoptimizedLaunches = 2;
constexpr Word kMaxUnoptimizedInstructions = 500'000;  // of a block
/// A launch guesses which arrays are read-only, and runs again if it was wrong. After this many attempts it stops
/// guessing, and records the accesses to all arrays.
constexpr int kMaxGuesses = 3;

/// Checking is several times slower than plain running, and must not push a correct launch over its time limit. So once
/// a third of the limit has passed, no more blocks are started with checks, and the rest run unchecked.
class Cutoff {
 public:
  Cutoff(Time start, double limit_seconds) : end_(start + std::chrono::duration<double>(limit_seconds / 3)) {}

  bool accepts(Word block) {
    const std::scoped_lock lock(mutex_);
    is_late_ = is_late_ || (block >= next_ && block % 16 == 15 && std::chrono::steady_clock::now() > end_);
    if (!is_late_) next_ = std::max(next_, block + 1);
    return block < next_;
  }
  /// The first block that has not run.
  [[nodiscard]] Word next() const { return next_; }

 private:
  std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<double>> end_;
  std::mutex mutex_;
  Word next_ = 0;
  bool is_late_ = false;
};

/// The source lines on which the kernel has barriers, none of which a thread can bypass.
std::set<FileAndLine> sound_barriers_of(const Kernel& kernel, const KernelFacts& facts) {
  std::set<FileAndLine> sound;
  std::set<FileAndLine> unsound;
  for (std::size_t i = 0; i < facts.instructions.size() && kernel.instructions[i].function == 0; ++i) {
    if (facts.instructions[i].kind != InstructionFacts::Kind::kBarrier) continue;
    const auto& source = kernel.source_of(kernel.ops[kernel.instructions[i].op]);
    (facts.instructions[i].reconverges_at < 0 ? sound : unsound).emplace(source.file, source.line);
  }
  std::erase_if(sound, [&](const FileAndLine& line) { return unsound.contains(line); });
  return sound;
}

/// Whether some of its blocks can run to their end before the others begin.
bool can_run_in_parts(const Kernel& kernel, const KernelFacts& facts, const Launch& launch) {
  return !launch.is_cooperative && !(kernel.depends_on_order && kernel.has_polling_loop) && facts.is_reversible;
}

}  // namespace

/// What the Analyzer remembers about a kernel from one launch to the next.
struct Analyzer::KernelHistory {
  KernelFacts facts;
  std::set<Word> written_after_read{};  // the addresses of arrays that were wrongly assumed to be read-only
  Word launches = 0;
  std::set<Finding::Kind> kinds_found{};
  std::set<FileAndLine> racing_lines{};
  /// The lines whose barriers no thread can bypass in the unoptimized code. Findings about them are false alarms: the
  /// optimizer may merge an early return with the code after the barrier, which looks like a bypass.
  std::set<FileAndLine> sound_barriers{};
};

/// One run of a grid, which can be undone.
class Analyzer::Attempt {
 public:
  Attempt(Analyzer& analyzer, const Kernel& kernel, const KernelHistory& history, bool records_all)
      : machine_(analyzer.machine_),
        kernel_(&kernel),
        facts_(&history.facts),
        global_(*analyzer.unwritten_, [&history, records_all](Word address) {
          return records_all || history.written_after_read.contains(address);
        }) {}

  /// Holds back what the launch prints or throws, since the attempt may yet be undone.
  std::vector<ChildLaunch> run(Launch launch, Time start, Word max_instructions = ~Word{0}) {
    std::mutex mutex;
    launch.observe = [&](Block& block) -> Observer& {
      const std::scoped_lock lock(mutex);
      return observers_.emplace_back(block, *facts_, global_, BlockChecks::Limits{!launch.is_serial, max_instructions});
    };
    auto print = std::exchange(machine_->print, [this](std::string_view text) { printed += text; });
    std::vector<ChildLaunch> children;
    try {
      children = run_grid(*machine_, *kernel_, launch, start);
    } catch (const RunAgain&) {
      has_to_run_again = true;
    } catch (const Fault& thrown) {
      fault = thrown.finding;
      failure = std::current_exception();
    } catch (...) {
      failure = std::current_exception();
    }
    machine_->print = std::move(print);
    return children;
  }

  /// Races between blocks come first, then races between warps, then the rest, each in the order of the blocks. Blocks
  /// after one that faulted are left out, because how far they got depends on the host's timing.
  [[nodiscard]] std::vector<Finding> findings(Dim3 grid) const {
    std::vector<FindingLog::Entry> entries;
    for (const BlockChecks& observer : observers_) observer.log().append_to(entries);
    std::ranges::sort(
        entries, {}, [](const FindingLog::Entry& entry) { return std::tuple(-entry.reach, entry.block, entry.order); });
    const Word last =
        fault ? fault->block[0] + (grid[0] * (fault->block[1] + (Word{grid[1]} * fault->block[2]))) : ~Word{0};
    std::vector<Finding> all;
    for (const FindingLog::Entry& entry : entries) {
      if (entry.block <= last) all.push_back(entry.finding);
    }
    return all;
  }

  void count_into(KernelProfile& profile) const {
    Counting sum(*facts_);
    for (const BlockChecks& observer : observers_) {
      sum.add(observer.counting());
      profile.checked_blocks += observer.blocks();
    }
    profile.lines = sum.lines();
  }

  GlobalShadow& global() { return global_; }

  std::string printed;
  bool has_to_run_again = false;
  std::exception_ptr failure;
  std::optional<Finding> fault;

 private:
  Machine* machine_;
  const Kernel* kernel_;
  const KernelFacts* facts_;
  GlobalShadow global_;
  std::deque<BlockChecks> observers_;
};

KernelProfile profile_of(const Card& card, const Kernel& kernel, const Launch& launch) {
  const Word threads = volume_of(launch.block);
  const Word shared_bytes = kernel.static_shared_bytes + launch.dynamic_shared_bytes;
  const Word resident = card.resident_blocks(threads, shared_bytes, launch.registers) * align_up(threads, kWarpSize);
  return {.name = kernel.name,
          .launches = 1,
          .blocks = volume_of(launch.grid),
          .registers = launch.registers,
          .threads = threads,
          .shared_bytes = shared_bytes,
          .occupancy = static_cast<double>(resident) / card.threads_per_multiprocessor,
          .largest_launch = threads * volume_of(launch.grid)};
}

Analyzer::Analyzer(Machine& machine) : machine_(&machine), unwritten_(std::make_unique<UnwrittenMemory>()) {}
Analyzer::~Analyzer() = default;

Analyzer::KernelHistory& Analyzer::history_of(const Kernel& kernel, bool is_optimized) {
  std::unique_ptr<KernelHistory>& history = kernels_[&kernel];
  if (!history) history = std::make_unique<KernelHistory>(KernelHistory{KernelFacts(kernel, is_optimized)});
  return *history;
}

void Analyzer::add_findings(const std::vector<Finding>& findings, KernelHistory& history) {
  for (const Finding& finding : findings) {
    if (finding.kind != Finding::Kind::kRace) continue;
    history.racing_lines.emplace(finding.file, finding.line);
    history.racing_lines.emplace(finding.other.file, finding.other.line);
  }
  for (const Finding& finding : findings) {
    const FileAndLine line(finding.file, finding.line);
    if (finding.kind == Finding::Kind::kBarrier && history.sound_barriers.contains(line) &&
        (finding.other.line == 0 || FileAndLine(finding.other.file, finding.other.line) == line) &&
        finding.message.find("__syncthreads") != std::string::npos)
      continue;
    history.kinds_found.insert(finding.kind);
    // A read that races with the first write may see an uninitialized value. That is the same mistake, so only the race
    // is reported.
    if (finding.kind != Finding::Kind::kUninitialized || !history.racing_lines.contains(line)) results_.add(finding);
  }
}

std::vector<ChildLaunch> Analyzer::run_checked(const Kernel& kernel, const Launch& launch, Time start) {
  KernelHistory& history = history_of(kernel, true);
  Launch next = launch;
  next.is_serial |= !history.facts.is_reversible;
  const double limit = machine_->settings.timeout_seconds;
  const bool may_cut = limit > 0 && !launch.includes && can_run_in_parts(kernel, history.facts, launch);
  for (int attempts = 0;; ++attempts) {
    Cutoff cutoff(start, limit);
    if (may_cut) next.includes = [&](Word block) { return cutoff.accepts(block); };
    Attempt attempt(*this, kernel, history,
                    !history.facts.is_reversible || attempts >= kMaxGuesses || launch.is_cooperative);
    std::vector<ChildLaunch> children = attempt.run(next, start);
    if (attempt.has_to_run_again) {
      attempt.global().restore(machine_->memory);
      const std::vector<Word> arrays = attempt.global().written_too_late();
      history.written_after_read.insert(arrays.begin(), arrays.end());
      next.is_serial |= arrays.empty();  // no array was misjudged, so the cause was a race between blocks
      continue;
    }
    attempt.global().keep_writes();
    if (machine_->print && !attempt.printed.empty()) machine_->print(attempt.printed);
    add_findings(attempt.findings(launch.grid), history);
    KernelProfile profile = profile_of(machine_->card, kernel, launch);
    if (!attempt.failure) attempt.count_into(profile);
    results_.add(profile);
    if (attempt.failure) std::rethrow_exception(attempt.failure);
    if (!may_cut || cutoff.next() == volume_of(launch.grid)) return children;
    unwritten_->clear();  // the remaining blocks run unchecked, so what they initialize cannot be tracked
    next.includes = [first = cutoff.next()](Word block) { return block >= first; };
    next.is_serial = launch.is_serial;
    return run_grid(*machine_, kernel, next, start);
  }
}

std::vector<Finding> Analyzer::try_unoptimized(const Kernel& kernel, Launch launch, Program& program) {
  const Program::Symbol* symbol = program.counterpart_of(kernel.symbol);
  if (symbol == nullptr || symbol->function == nullptr) return {};
  const Kernel& plain = program.kernel(*symbol);
  const KernelHistory& history = history_of(plain, false);
  history_of(kernel, true).sound_barriers = sound_barriers_of(plain, history.facts);
  // A pointer to a function would lead into the optimized program.
  if (!history.facts.is_reversible || history.facts.calls_through_pointers ||
      plain.parameter_bytes != kernel.parameter_bytes)
    return {};
  launch.is_serial = true;
  launch.includes = [last = volume_of(launch.grid) - 1](Word block) { return block == 0 || block == last; };
  Attempt attempt(*this, plain, history, true);
  attempt.run(launch, std::chrono::steady_clock::now(), kMaxUnoptimizedInstructions);
  attempt.global().restore(machine_->memory);
  std::vector<Finding> findings = attempt.findings(launch.grid);
  if (attempt.fault && attempt.fault->kind == Finding::Kind::kOutOfBounds) findings = {*attempt.fault};
  return findings;
}

std::function<bool(Word)> Analyzer::sample_of(const Kernel& kernel, Launch launch, Word instructions) {
  const KernelHistory& history = history_of(kernel, true);
  if (!can_run_in_parts(kernel, history.facts, launch) || why_refused(machine_->card, kernel, launch)) return {};
  launch.is_serial = true;
  launch.includes = [](Word block) { return block == 0; };
  Attempt attempt(*this, kernel, history, true);
  attempt.run(launch, std::chrono::steady_clock::now(), instructions);
  attempt.global().restore(machine_->memory);
  KernelProfile first;
  attempt.count_into(first);
  const Word count = volume_of(launch.grid);
  const Word blocks = instructions / std::max<Word>(first.counters().warp_instructions, 1);
  if (blocks >= count) return {};
  return [count, run = std::max<Word>(blocks / 4, 2), row = launch.grid[0]](Word block) {
    return block < run || block + run >= count || block - (row - (run / 2)) < run || block - (count / 2) < run;
  };
}

void Analyzer::run(const Kernel& kernel, const Launch& launch, const std::function<Program*()>& unoptimized) {
  KernelHistory& history = history_of(kernel, true);
  std::vector<Finding> hidden;
  if (unoptimized && history.facts.has_users_code && history.launches++ < kMaxUnoptimizedLaunches &&
      !why_refused(machine_->card, kernel, launch)) {
    try {
      if (Program* program = unoptimized()) hidden = try_unoptimized(kernel, launch, *program);
    } catch (const Unsupported&) {
      hidden.clear();  // only what really runs has to be supported
    }
  }
  emulator::run(*machine_, kernel, launch, [this](Machine&, const Kernel& each, const Launch& its_launch, Time start) {
    return run_checked(each, its_launch, start);
  });
  // If the optimized and the unoptimized run have found the same kind of mistake, it is most likely the same one.
  std::erase_if(hidden, [&](const Finding& finding) { return history.kinds_found.contains(finding.kind); });
  add_findings(hidden, history);
}

}  // namespace kernelscope::emulator
