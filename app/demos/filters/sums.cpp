#include "app/demos/filters/sums.h"

#include <fmt/core.h>

#include "app/core/canvas.h"
#include "app/core/rotating_buffers.h"
#include "app/core/running_check.h"
#include "app/demos/filters/input.h"
#include "app/demos/filters/npp.h"

namespace kernelscope {
namespace {

/// Checks the table one row at a time, since a large table takes gigabytes.
template <typename Sum>
void check_table(Device device, ImageView<const Sum> table, ReferenceImage image, Checks& checks) {
  std::vector<Sum> actual(table.width);
  std::vector<std::uint64_t> expected;
  RunningCheck entries;
  for (int y = 0; y < table.height; ++y) {
    copy_bytes(device, actual.data(), table.row(y), actual.size() * sizeof(Sum));
    reference_next_sums(image, y, expected);
    for (int x = 0; x < table.width; ++x) {
      // The integers are subtracted before they are converted, since a double cannot hold every 64-bit sum.
      const std::uint64_t error = actual[x] > expected[x] ? actual[x] - expected[x] : expected[x] - actual[x];
      entries.add(static_cast<double>(error),
                  [&] { return fmt::format("[{}, {}], is {} and should be {}", y, x, actual[x], expected[x]); });
    }
  }
  entries.report_count("wrong entries of the table", checks);
}

template <typename Sum>
std::unique_ptr<Workload> workload_for(const Frame& frame, const Picture& picture, double noise) {
  const Device device = frame.device;
  const Size size = picture.size;
  const auto input = std::make_shared<FilterInput<Grey8>>(device, picture);
  const auto images = std::make_shared<RotatingBuffers<Grey8>>(device, padded_area<Grey8>(size));
  // Each table is followed by space for the baseline to copy into.
  const auto tables = std::make_shared<RotatingBuffers<Sum>>(device, 2 * padded_area<Sum>(size));
  const auto scratch = std::make_shared<Buffer<unsigned>>();
  input->set_noise(noise, frame.seed);
  images->fill({input->pixels().pixels, padded_area<Grey8>(size)});
  const auto next_image = [=] { return ImageView<const Grey8>{images->next(), size.width, size.height}; };
  const auto copy_as_rgba = [=] {
    Sum* from = tables->next();
    copy_bytes(device, from + padded_area<Sum>(size), from, padded_area<Rgba8>(size) * sizeof(Rgba8));
  };
  std::vector<Baseline> baselines{{"copy", copy_as_rgba}};
  if (const auto npp = npp_integral(); device.is_gpu() && has_npp())
    baselines.push_back({"npp", [=] { npp({device, Kernel::kTuned, next_image(), {}}); }});
  const auto pixels = static_cast<double>(size.area());
  return workload_of(
      {.work = {pixels, "pixels"},
       .run =
           [=](Kernel kernel) {
             sum_areas(device, kernel, next_image(), ImageView<Sum>{tables->next(), size.width, size.height}, *scratch);
           },
       .poison = [=] { tables->fill_with_byte(kPixelPoison); },
       .check =
           [=](Kernel, Checks& checks) {
             check_table<Sum>(device, {tables->latest(), size.width, size.height}, input->on_host().view(), checks);
           },
       .demand = [=] { return Demand{.bytes = pixels * (sizeof(Grey8) + sizeof(Sum))}; },
       .baselines = [=] { return baselines; }});
}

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
  if (is_wide) return workload_for<std::uint64_t>(frame, picture, noise);
  return workload_for<std::uint32_t>(frame, picture, noise);
}

}  // namespace kernelscope
