#include "app/live/course_benchmark.h"

#include <fmt/core.h>

#include "app/core/canvas.h"
#include "app/core/console.h"
#include "app/live/guard_benchmark.h"
#include "app/live/program.h"
#include "app/live/source_parameters.h"
#include "app/os/toolkit.h"

namespace kernelscope::live {
namespace {

constexpr std::string_view kLastMatmul = "matmul-patches";
constexpr int kBenchmarkSide = 4096;

/// The library is large and optional, so it is loaded at run time, and its few functions are declared here.
class Cublas {
 public:
  /// Throws Unavailable.
  Cublas() {
    constexpr int kDefaultMath = 0;  // with no TF32
    void* handle = nullptr;
    call("cublasCreate_v2", &handle);
    handle_ = {handle, library().find<int(void*)>("cublasDestroy_v2")};
    call("cublasSetMathMode", handle, kDefaultMath);
  }

  /// cuBLAS stores columns, so it sees each matrix transposed; and the transpose of A B is B's times A's.
  void multiply(const void* a, const void* b, void* c, int n) const {
    constexpr int kAsStored = 0;
    const float one = 1;
    const float zero = 0;
    call("cublasSgemm_v2", handle_.get(), kAsStored, kAsStored, n, n, n, &one, b, n, a, n, &zero, c, n);
  }

 private:
  static const SharedLibrary& library() {
    static const SharedLibrary& loaded = load_toolkit_library("cublas");
    return loaded;
  }

  template <typename... Argument>
  static void call(const char* function, Argument... arguments) {
    if (const int status = library().find<int(Argument...)>(function)(arguments...); status != 0)
      throw Unavailable(fmt::format("{} failed with status {}", function, status));
  }

  std::shared_ptr<void> handle_;
};

class Matmul final : public Workload {
 public:
  Matmul(Device device, int side)
      : device_(device),
        side_(side),
        program_(device, compile(device, example_source(example_index(kLastMatmul)), {}, {})) {
    program_.module().set_variable(variable_symbol("side"), std::as_bytes(std::span(&side, 1)));
    program_.set_timeout(0);
    program_.plan({});
    program_.fill({});
    // The kernel changes none of its inputs, so one guarded run shows that the unguarded runs are safe.
    program_.launch_kernels({});
    program_.finish();
  }

  void run(Kernel /*kernel*/) override { program_.launch_unguarded({}); }
  void verify(Kernel kernel, Checks& checks) override {
    check([&] { run(kernel); }, checks);
  }

  [[nodiscard]] Work work() const override { return {2 * products(), "flops"}; }
  [[nodiscard]] Demand demand() const override {
    return {.bytes = 3.0 * sizeof(float) * side_ * side_, .operations = products()};
  }
  [[nodiscard]] bool has_simple_kernel() const override { return false; }

  std::vector<Baseline> baselines() override {
    try {
      if (!device_.is_gpu()) return {};
      const auto multiply = [this, cublas = Cublas()] {
        cublas.multiply(matrix("a").data(), matrix("b").data(), matrix("c").data(), side_);
      };
      Checks checks(Checks::Coverage::kSample);
      check(multiply, checks);
      if (!checks.all_passed()) throw Unavailable("its product is wrong: " + checks.results().front().text());
      return {{"cublas", multiply}};
    } catch (const Unavailable& error) {
      say(fmt::format("course/matmul: the baseline cublas is left out: {}", error.what()));
      return {};
    }
  }

 private:
  [[nodiscard]] double products() const { return 1.0 * side_ * side_ * side_; }

  [[nodiscard]] std::span<std::byte> matrix(std::string_view name) const {
    const State* states = program_.outline().states;
    const auto is_named = [&](const State& state) { return state.name == name; };
    return program_.state(
        static_cast<int>(std::find_if(states, states + program_.outline().state_count, is_named) - states));
  }

  void check(const std::function<void()>& multiply, Checks& checks) {
    constexpr std::size_t kCheckedElements = 1 << 16;
    fill_bytes(device_, matrix("c").data(), kFloatPoison, matrix("c").size());
    multiply();
    program_.check({}, kCheckedElements, checks);
  }

  Device device_;
  int side_;
  Program program_;
};

}  // namespace

std::unique_ptr<Workload> matmul_workload(Device device, int side) { return std::make_unique<Matmul>(device, side); }

std::vector<Case> course_cases(const Frame& frame) {
  if (!frame.device.is_gpu()) return {};
  // At their own small sizes the examples would time little but their launches.
  static const std::map<std::string, int> guard_sizes{
      {"count", 1 << 22}, {"rows", 2048}, {"columns", 2048}, {"side", 2048}};
  return {{"course/matmul", [device = frame.device] { return matmul_workload(device, kBenchmarkSide); }},
          {"guard/course", [device = frame.device] { return guard_workload(device, {1920, 1080}, guard_sizes); }}};
}

}  // namespace kernelscope::live
