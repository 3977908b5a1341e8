#include "app/demos/compute/reduce_workload.h"

#include "app/core/rotation.h"
#include "app/demos/compute/reduce_checks.h"
#include "kernels/runtime/errors.h"

namespace kernelscope::reduce {
namespace {

class WholeReduction final : public Workload {
 public:
  WholeReduction(Device device, Op op, std::shared_ptr<const Input> input)
      : device_(device),
        op_(op),
        input_(std::move(input)),
        copies_(device, input_->bytes.size()),
        result_(device, sizeof(Int128)) {
    copies_.fill(input_->bytes);
  }

  void run(Kernel kernel) override { reduce(device_, variant_of(kernel), op_, next(), result_.data(), scratch_); }

  void verify(Kernel kernel, Checks& checks) override {
    result_.fill_with_byte(0xA5);
    run(kernel);
    check_result("the result", op_, input_->on_host(), download_result(result_, input_->type), checks);
  }

  [[nodiscard]] Work work() const override { return {static_cast<double>(input_->bytes.size()), "bytes"}; }
  [[nodiscard]] Demand demand() const override { return {.bytes = work().amount}; }

  std::vector<Baseline> baselines() override {
    if constexpr (kBuiltWithCuda) {
      if (!device_.is_gpu() || op_ != Op::kMax || input_->type != Type::kInt32) return {};
      return {{"cub", [this] {
                 const Values values = next();
                 max_with_cub(device_, {values.as<std::int32_t>(), values.count}, cub_scratch_);
               }}};
    }
    return {};
  }

 private:
  Values next() { return {input_->type, copies_.next(), input_->on_host().count}; }

  Device device_;
  Op op_;
  std::shared_ptr<const Input> input_;
  Rotation<std::byte> copies_;
  Buffer<std::byte> result_;
  Buffer<std::byte> scratch_;
  Buffer<std::int32_t> cub_scratch_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(Device device, Op op, std::shared_ptr<const Input> input) {
  if (input->bytes.empty()) throw InputError("an empty array has nothing to time");
  return std::make_unique<WholeReduction>(device, op, std::move(input));
}

}  // namespace kernelscope::reduce
