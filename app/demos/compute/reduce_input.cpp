#include "app/demos/compute/reduce_input.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "app/core/rotation.h"
#include "app/io/npy.h"
#include "kernels/runtime/errors.h"
#include "kernels/runtime/random.h"

namespace kernelscope::reduce {
namespace {

template <typename T, typename Make>
void fill(Input& input, std::size_t count, const Make& make) {
  input.bytes.resize(count * sizeof(T));
#pragma omp parallel for
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = static_cast<T>(make(i));
    std::memcpy(&input.bytes[i * sizeof(T)], &value, sizeof(T));
  }
}

template <typename Make>
Input made(Type type, std::size_t count, const Make& make) {
  Input input{.type = type};
  switch (type) {
    case Type::kInt32: fill<std::int32_t>(input, count, make); break;
    case Type::kInt64: fill<std::int64_t>(input, count, make); break;
    case Type::kFloat32: fill<float>(input, count, make); break;
    case Type::kFloat64: fill<double>(input, count, make); break;
  }
  return input;
}

class WholeReduction final : public Workload {
 public:
  WholeReduction(Device device, Op op, std::shared_ptr<const Input> input)
      : device_(device), op_(op), input_(std::move(input)), copies_(device, input_->bytes.size()), result_(device, 1) {
    copies_.fill(input_->bytes);
  }

  void run(Kernel kernel) override { reduce(device_, variant_of(kernel), op_, next(), result_.data(), scratch_); }

  void verify(Kernel kernel, Checks& checks) override {
    result_.fill_with_byte(0xA5);
    run(kernel);
    check_result("the result", op_, input_->on_host(), result_.download().front(), checks);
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
  Buffer<Slot> result_;
  Buffer<Slot> scratch_;
  Buffer<std::int32_t> cub_scratch_;
};

}  // namespace

Input random_input(Type type, int count, std::uint64_t seed) {
  constexpr int kKnots = 14;
  constexpr double kLargestWhole = 2e9;
  Random random(seed);
  std::array<double, kKnots + 1> levels{};
  for (double& level : levels) level = random.uniform(-0.65, 0.65);
  const double scale = is_whole(type) ? kLargestWhole : 1;
  const double knots_in_index = kKnots / std::max<double>(count, 1);
  return made(type, count, [&](std::size_t index) {
    const double place = static_cast<double>(index) * knots_in_index;
    const auto knot = static_cast<std::size_t>(place);
    const double past = place - static_cast<double>(knot);
    const double level = levels[knot] + ((levels[knot + 1] - levels[knot]) * past * past * (3 - (2 * past)));
    Random own(seed, index + 1);
    const double first = own.uniform();
    return scale * (level + (0.35 * (first - own.uniform())));
  });
}

Input input_of(const TypedArray& array) {
  const auto value = [&](std::size_t index) { return value_at(array, index); };
  if (array.kind == 'f')
    return made(array.width == sizeof(double) ? Type::kFloat64 : Type::kFloat32, array.count(), value);
  if (array.width < 4 || (array.width == 4 && array.kind == 'i')) return made(Type::kInt32, array.count(), value);
  long double magnitude = 0;
  for (std::size_t i = 0; i < array.count(); ++i) magnitude += std::abs(value(i));
  if (magnitude >= 0x1p63L)
    throw InputError(
        fmt::format("these {} values are too large to be summed in 64 bits; save them as float64", type_name(array)));
  return made(Type::kInt64, array.count(), value);
}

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
      const Input input =
          made(type, kCount + 1, [&](std::size_t i) { return i == place ? odd_one : usual.on_host().rounded(i); });
      const Buffer<std::byte> copy(frame.device, input.bytes);
      result.fill_with_byte(0xA5);
      reduce(frame.device, variant, op, input.on(copy).part(1, kCount), result.data(), scratch);
      check_result("", op, input.on_host().part(1, kCount), result.download().front(), each);
    }
    checks.expect_within(std::string(name_of(variant, frame.device)), !each.all_passed(), 0);
  }
}

std::unique_ptr<Workload> make_workload(Device device, Op op, std::shared_ptr<const Input> input) {
  if (input->bytes.empty()) throw InputError("an empty array has nothing to time");
  return std::make_unique<WholeReduction>(device, op, std::move(input));
}

}  // namespace kernelscope::reduce
