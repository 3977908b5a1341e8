#include "app/demos/compute/reduce_checks.h"

#include <cmath>
#include "app/demos/compute/reduce_input.h"

namespace kernelscope::reduce {

void check_result(const std::string& name, Op op, Values values, Slot result, Checks& checks) {
  const auto [expected, magnitude] = reference(op, values);
  const Number actual = number_in(result, values.type);
  if (is_whole(values.type)) {
    checks.expect_within(name, actual != expected, 0);
    return;
  }
  const double got = std::get<double>(actual);
  const double wanted = std::get<double>(expected);
  // No value goes through more additions than this, in any kernel that --kernel can choose.
  constexpr double kLongestChain = 8192;
  const double tolerance = std::min(static_cast<double>(values.count), kLongestChain) * 0x1p-53 * magnitude;
  checks.expect_within(name, got == wanted || (std::isnan(got) && std::isnan(wanted)) ? 0 : std::abs(got - wanted),
                       tolerance);
}

void check_variants(const Frame& frame, Type type, Op op, Checks& checks) {
  constexpr std::size_t kCount = 20'002;
  const double extreme = op == Op::kMin ? -2.1e9 : 2.1e9;
  const Input usual = random_input(type, kCount + 1, frame.seed);
  Buffer<Slot> result(frame.device, 1);
  Buffer<Slot> scratch;
  for (const Variant variant : variants_on(frame.device)) {
    if ((variant == Variant::kSimple) != (frame.kernel == Kernel::kSimple)) continue;
    Checks each(Checks::Coverage::kEveryElement);
    for (const std::size_t place : {std::size_t{1}, std::size_t{8192}, kCount / 2, kCount}) {
      const double odd_one = place == kCount / 2 && !is_whole(type) ? NAN : extreme;
      const Input input = with_value(usual, place, odd_one);
      const Buffer<std::byte> copy(frame.device, input.bytes);
      result.fill_with_byte(0xA5);
      reduce(frame.device, variant, op, input.on(copy).part(1, kCount), result.data(), scratch);
      check_result("", op, input.on_host().part(1, kCount), result.download().front(), each);
    }
    checks.expect_within(std::string(name_of(variant, frame.device)), !each.all_passed(), 0);
  }
}

}  // namespace kernelscope::reduce
