#include "app/demos/filters/sums.h"

#include "app/core/canvas.h"
#include "app/core/rotation.h"
#include "app/demos/filters/input.h"
#include "app/demos/filters/npp.h"

namespace kernelscope {
namespace {

/// A row at a time, since a large table takes gigabytes.
template <typename Sum>
void check_table(Device device, ImageView<const Sum> table, ReferenceImage image, Checks& checks) {
  std::vector<Sum> actual(table.width);
  std::vector<std::uint64_t> expected;
  std::uint64_t error = 0;
  for (int y = 0; y < table.height; ++y) {
    copy_bytes(device, actual.data(), table.row(y), actual.size() * sizeof(Sum));
    reference_next_sums(image, y, expected);
    for (int x = 0; x < table.width; ++x)
      error = std::max(error, actual[x] > expected[x] ? actual[x] - expected[x] : expected[x] - actual[x]);
  }
  checks.expect_within("table", static_cast<double>(error), 0);
}

template <typename Sum>
class Summing final : public Workload {
 public:
  Summing(const Frame& frame, const Picture& picture, double noise)
      : device_(frame.device),
        size_(picture.size),
        input_(device_, picture),
        images_(device_, padded_area<Grey8>(size_)),
        tables_(device_, 2 * padded_area<Sum>(size_)) {
    input_.set_noise(noise, frame.seed);
    images_.fill({input_.pixels().pixels, padded_area<Grey8>(size_)});
  }

  void run(Kernel kernel) override { sum_areas(device_, kernel, next_image(), next_table(), scratch_); }

  void verify(Kernel kernel, Checks& checks) override {
    const ImageView<Sum> table = next_table();
    fill_bytes(device_, table.pixels, kPixelPoison, padded_area<Sum>(size_) * sizeof(Sum));
    sum_areas(device_, kernel, next_image(), table, scratch_);
    check_table(device_, table.read_only(), input_.on_host().view(), checks);
  }

  [[nodiscard]] Work work() const override { return {static_cast<double>(size_.area()), "pixels"}; }
  [[nodiscard]] Demand demand() const override { return {.bytes = work().amount * (sizeof(Grey8) + sizeof(Sum))}; }

  std::vector<Baseline> baselines() override {
    const auto copy_as_rgba = [this] {
      Sum* from = tables_.next();
      copy_bytes(device_, from + padded_area<Sum>(size_), from, padded_area<Rgba8>(size_) * sizeof(Rgba8));
    };
    std::vector<Baseline> all{{"copy", copy_as_rgba}};
    if (const auto npp = npp_integral(); npp && device_.is_gpu())
      all.push_back({"npp", [this, npp] { npp({device_, Kernel::kTuned, next_image(), {}}); }});
    return all;
  }

 private:
  ImageView<const Grey8> next_image() { return {images_.next(), size_.width, size_.height}; }
  ImageView<Sum> next_table() { return {tables_.next(), size_.width, size_.height}; }

  Device device_;
  Size size_;
  FilterInput<Grey8> input_;
  Rotation<Grey8> images_;
  Rotation<Sum> tables_;  // each with room for a copy after it
  Buffer<unsigned> scratch_;
};

}  // namespace

void SumTable::reserve(Device device, Size size, bool is_wide) {
  const Size present = std::visit([](const auto& table) { return table.size(); }, table_);
  if (present == size && is_wide == (table_.index() == 1)) return;
  device_ = device;
  table_ = {};
  if (is_wide) {
    table_ = Image<std::uint64_t>(device, size);
  } else {
    table_ = Image<std::uint32_t>(device, size);
  }
}

void SumTable::sum(Kernel kernel, ImageView<const Grey8> image) {
  std::visit([&](auto& table) { sum_areas(device_, kernel, image, table.view(), scratch_); }, table_);
}

void SumTable::blur(const Focus& focus, ImageView<Grey8> out) const {
  std::visit([&](const auto& table) { blur_around(device_, table.read_only(), focus, out); }, table_);
}

void SumTable::sum_and_blur(const FilterJob<Rgba16>& job, const Focus& focus) {
  kernelscope::sum_and_blur(job, focus, std::get<Image<std::uint64_t>>(table_).view(), general_scratch_);
}

std::uint64_t SumTable::total() const {
  const auto last_entry = [this]<typename Sum>(const Image<Sum>& table) -> std::uint64_t {
    Sum last = 0;
    copy_bytes(device_, &last, &table.read_only().at(table.size().width - 1, table.size().height - 1), sizeof(Sum));
    return last;
  };
  return std::visit(last_entry, table_);
}

WholeArray SumTable::download(bool is_wide) const {
  const auto as_array = [is_wide]<typename Sum>(const Image<Sum>& table) {
    WholeArray array{{static_cast<std::size_t>(table.size().height), static_cast<std::size_t>(table.size().width)}};
    std::vector<Sum> sums = table.download();
    if (is_wide || sizeof(Sum) == sizeof(std::uint32_t)) {
      array.values = std::move(sums);
    } else {
      array.values = std::vector<std::uint32_t>(sums.begin(), sums.end());
    }
    return array;
  };
  return std::visit(as_array, table_);
}

void SumTable::check(ReferenceImage image, Checks& checks) const {
  std::visit([&](const auto& table) { check_table(device_, table.read_only(), image, checks); }, table_);
}

std::unique_ptr<Workload> summing_workload(const Frame& frame, const Picture& picture, double noise, bool is_wide) {
  if (is_wide) return std::make_unique<Summing<std::uint64_t>>(frame, picture, noise);
  return std::make_unique<Summing<std::uint32_t>>(frame, picture, noise);
}

}  // namespace kernelscope
