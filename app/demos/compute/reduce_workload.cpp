#include "app/demos/compute/reduce_workload.h"

#include "app/core/rotating_buffers.h"
#include "app/demos/compute/reduce_checks.h"
#include "kernels/runtime/errors.h"

namespace kernelscope::reduce {

std::unique_ptr<Workload> make_workload(Device device, Op op, const std::shared_ptr<const Input>& input) {
  if (input->bytes.empty()) throw InputError("an empty array has nothing to time");
  const auto bytes = static_cast<double>(input->bytes.size());
  const auto copies = std::make_shared<RotatingBuffers<std::byte>>(device, input->bytes.size());
  const auto result = std::make_shared<Buffer<std::byte>>(device, sizeof(Int128));
  const auto scratch = std::make_shared<Buffer<std::byte>>();
  copies->fill(input->bytes);
  const auto next = [=] { return Values{input->type, copies->next(), input->on_host().count}; };
  WorkloadSpec spec{
      .work = {bytes, "bytes"},
      .run = [=](Kernel kernel) { reduce(device, variant_of(kernel), op, next(), result->data(), *scratch); },
      .poison = [=] { result->fill_with_byte(0xA5); },
      .check =
          [=](Kernel, Checks& checks) {
            check_result("the result", op, input->on_host(), download_result(*result, input->type), checks);
          },
      .demand = [=] { return Demand{.bytes = bytes}; }};
  if constexpr (kBuiltWithCub) {
    const auto cub = [=, cub_scratch = std::make_shared<Buffer<std::int32_t>>()] {
      const Values values = next();
      max_with_cub(device, {values.as<std::int32_t>(), values.count}, *cub_scratch);
    };
    if (device.is_gpu() && op == Op::kMax && input->type == Type::kInt32)
      spec.baselines = [=] { return std::vector<Baseline>{{"cub", cub}}; };
  }
  return workload_of(std::move(spec));
}

}  // namespace kernelscope::reduce
