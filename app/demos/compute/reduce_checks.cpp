#include "app/demos/compute/reduce_checks.h"

#include <fmt/core.h>

#include <cmath>

#include "app/core/running_check.h"
#include "app/demos/compute/reduce_input.h"

namespace kernelscope::reduce {

void check_result(const std::string& name, Op op, Values values, Number actual, Checks& checks) {
  const auto [expected, magnitude] = reference(op, values);
  if (is_whole(values.type)) {
    checks.expect_within(
        name, actual != expected, 0,
        fmt::format("it is {} and should be {}", std::get<Int128>(actual), std::get<Int128>(expected)));
    return;
  }
  const double got = std::get<double>(actual);
  const double wanted = std::get<double>(expected);
  // No value goes through more additions than this, in any kernel that --kernel can choose.
  constexpr double kMaxAdditions = 8192;
  const double tolerance = std::min(static_cast<double>(values.count), kMaxAdditions) * 0x1p-53 * magnitude;
  checks.expect_within(name, got == wanted || (std::isnan(got) && std::isnan(wanted)) ? 0 : std::abs(got - wanted),
                       tolerance, fmt::format("it is {} and should be {}", got, wanted));
}

Number download_result(const Buffer<std::byte>& result, Type type) {
  return number_at({total_of(type), result.download().data(), 1}, 0);
}

void check_variants(const Frame& frame, Type type, Op op, Checks& checks) {
  constexpr std::size_t kCount = 20'002;
  const double extreme = (op == Op::kMin ? -1.05 : 1.05) * scale_of(type);
  const Input usual = random_input(type, kCount + 1, frame.seed);
  Buffer<std::byte> result(frame.device, sizeof(Int128));
  Buffer<std::byte> scratch;
  for (const Variant variant : variants_on(frame.device)) {
    if ((variant == Variant::kSimple) != (frame.kernel == Kernel::kSimple)) continue;
    RunningCheck results;
    for (const std::size_t place : {std::size_t{1}, std::size_t{8192}, kCount / 2, kCount}) {
      const double odd_one = place == kCount / 2 && !is_whole(type) ? NAN : extreme;
      const Input input = with_value(usual, place, odd_one);
      const Buffer<std::byte> copy(frame.device, input.bytes);
      result.fill_with_byte(0xA5);
      reduce(frame.device, variant, op, input.on(copy).part(1, kCount), result.data(), scratch);
      Checks one(Checks::Coverage::kEveryElement);
      check_result("", op, input.on_host().part(1, kCount), download_result(result, type), one);
      const Check& check = one.results().front();
      results.add(check.passed() ? 0 : check.error,
                  [&] { return fmt::format("the trial with {} in [{}]: {}", odd_one, place - 1, check.detail); });
    }
    results.report_count(std::string(name_of(variant, frame.device)), checks);
  }
}

}  // namespace kernelscope::reduce
