// Runs a live file's blocks on the CPU's threads, and turns a crash in one into an error.
#include <algorithm>
#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>

#include "app/live/module.h"
#include "app/os/file.h"
#include "app/os/scratch.h"
#include "app/os/shared_library.h"
#include "kernels/runtime/portable.h"

namespace kernelscope::live {
namespace {

constexpr std::array kCrashes{SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE};

sigjmp_buf*& landing_place() {
  static thread_local sigjmp_buf* place = nullptr;
  return place;
}

void on_crash(int number) {
  if (landing_place() != nullptr) siglongjmp(*landing_place(), number);
  // The crash is not in the user's code, so the program ends as it would have without this handler.
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// Returns the signal that ended `work`, or 0.
int run_guarded(const auto& work) {
  sigjmp_buf place;
  const int crash = sigsetjmp(place, 0);
  landing_place() = crash == 0 ? &place : nullptr;
  if (crash == 0) work();
  landing_place() = nullptr;
  return crash;
}

class CpuModule final : public Module {
 public:
  explicit CpuModule(const std::filesystem::path& file) : library_(file) {
    struct sigaction action{};
    action.sa_handler = on_crash;
    action.sa_flags = SA_NODEFER;  // the jump leaves the mask as it is
    for (const int crash : kCrashes) sigaction(crash, &action, nullptr);
  }

  void set_variable(const std::string& symbol, std::span<const std::byte> value) override {
    std::ranges::copy(value, library_.find<std::byte>(symbol.c_str()));
  }

  void call(const char* entry, void* record) override {
    auto* function = library_.find<void(void*)>(entry);
    crash_ = run_guarded([&] { function(record); });
    throw_any_fault();
  }

  void launch(const Launch& launch) override {
    if (launch.kind == Launch::Kind::kCooperative) throw Unavailable("a cooperative launch needs a GPU");
    constexpr Word kChunksPerThread = 16;
    const Word blocks = count_of(launch.blocks);
    const Word chunk = divide_up(blocks, kChunksPerThread * cpu_threads());
#pragma omp parallel for schedule(dynamic)
    for (Word first = 0; first < blocks; first += chunk) {
      if (crash_ != 0) continue;
      const int crash = run_guarded([&] { tag_of(launch).run_blocks(launch, first, std::min(first + chunk, blocks)); });
      if (crash != 0) crash_ = crash;
    }
    throw_any_fault();
  }

  [[nodiscard]] std::optional<std::string> fault() const override {
    switch (crash_) {
      case 0: return std::nullopt;
      case SIGSEGV:
      case SIGBUS: return "an illegal memory access was encountered";
      case SIGFPE: return "an integer was divided by zero";
      default: return "an assert or a trap was triggered";
    }
  }

  [[nodiscard]] std::string kernel_name(const Launch& launch) const override {
    const std::string_view signature = tag_of(launch).signature;  // "... Kernel = NAME]"
    const std::size_t start = signature.find(" = ") + 3;
    return std::string(signature.substr(start, signature.size() - 1 - start));
  }

  [[nodiscard]] std::optional<Resources> resources(const Launch& /*launch*/) const override { return std::nullopt; }

 private:
  static const HostKernel& tag_of(const Launch& launch) { return *std::bit_cast<const HostKernel*>(launch.kernel); }

  void throw_any_fault() const {
    if (const std::optional<std::string> what = fault()) throw DeviceLost(*what);
  }

  SharedLibrary library_;
  std::atomic<int> crash_ = 0;
};

}  // namespace

std::unique_ptr<Module> load_on_cpu(const Binary& binary) {
  const ScratchFolder scratch;  // a new path each time, or the loader would hand back the old library
  write_file(scratch.path() / "live.so", binary.image);
  return std::make_unique<CpuModule>(scratch.path() / "live.so");
}

}  // namespace kernelscope::live
