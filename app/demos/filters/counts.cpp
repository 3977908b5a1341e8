#include "app/demos/filters/counts.h"

#include <climits>
#include <cstring>
#include <numeric>

#include "app/core/canvas.h"
#include "app/core/rotating_buffers.h"
#include "kernels/histogram/cub_histogram.h"
#include "kernels/runtime/random.h"

namespace kernelscope {
namespace {

struct Column {
  const char* name;
  std::vector<int> places;  // the indices of the histograms in ByteCounts that this column adds up
};

Table table_with(const std::vector<Column>& columns, const ByteCounts& counts, int bins) {
  const std::ptrdiff_t levels = kLevels / bins;
  Table table{.columns = {"bin"}};
  for (const Column& column : columns) table.columns.emplace_back(column.name);
  for (int bin = 0; bin < bins; ++bin) {
    table.cells.push_back(bin);
    for (const Column& column : columns) {
      double& cell = table.cells.emplace_back(0);
      for (const int place : column.places) {
        const std::span in_bin = std::span(counts.at(place)).subspan(bin * levels, levels);
        cell += static_cast<double>(std::reduce(in_bin.begin(), in_bin.end()));
      }
    }
  }
  return table;
}

/// The bytes of `on_host` are copied, so they need not outlive this call.
std::unique_ptr<Workload> workload_for(Device device, const ByteRows& on_host, Simple simple) {
  constexpr std::size_t kAlignment = 256;
  const std::size_t bytes = on_host.stride * on_host.count;
  const auto inputs = std::make_shared<RotatingBuffers<std::uint8_t>>(device, round_up(bytes, kAlignment));
  const auto counts = std::make_shared<Buffer<ByteCounts>>(device, 1);
  const auto expected = std::make_shared<ByteCounts>(reference_counts(on_host));
  inputs->fill({on_host.first, bytes});
  const auto run = [=, rows = on_host](Kernel kernel) mutable {
    rows.first = inputs->next();
    count_bytes(device, kernel, rows, counts->data());
  };
  const auto baselines = [=] {
    const auto copied = std::make_shared<Buffer<std::uint8_t>>(device, bytes);
    std::vector<Baseline> all{{"copy", [=] { copy_bytes(device, copied->data(), inputs->next(), bytes); }}};
    if constexpr (kBuiltWithCub) {
      const auto scratch = std::make_shared<Buffer<unsigned>>();
      if (device.is_gpu() && bytes <= INT_MAX)
        all.push_back({"cub", [=] { count_with_cub(device, {inputs->next(), bytes}, *scratch); }});
    }
    return all;
  };
  const auto counted = static_cast<double>(on_host.length * on_host.count);
  return workload_of(
      {.work = {counted, "bytes"},
       .run = run,
       .poison = [=] { counts->fill_with_byte(kPixelPoison); },
       .check = [=](Kernel, Checks& checks) { check_counts(counts->download().front(), *expected, checks); },
       .demand = [=] { return Demand{.bytes = counted}; },
       .baselines = baselines,
       .has_simple_kernel = simple == Simple::kTimed});
}

}  // namespace

Table table_of(const ByteCounts& counts, int bins) { return table_with({{"count", {0, 1, 2, 3}}}, counts, bins); }

Table table_of(const ByteCounts& counts, int bins, const Picture& picture) {
  std::vector<Column> columns{{"red", {0}}, {"green", {1}}, {"blue", {2}}};
  if (picture.is_grey) columns = {{"count", {0}}};
  if (picture.has_alpha) columns.push_back({"alpha", {3}});
  return table_with(columns, counts, bins);
}

Readouts plots_of(const Table& table) {
  Readouts plots;
  for (std::size_t column = 1; column < table.columns.size(); ++column) {
    std::vector<float> series;
    for (std::size_t i = column; i < table.cells.size(); i += table.columns.size())
      series.push_back(static_cast<float>(table.cells[i]));
    std::string label = table.columns[column];
    label[0] = static_cast<char>(std::toupper(label[0]));
    const bool is_color = table.columns[1] == "red" && column <= 3;
    plots.push_back({"", label, series, "", is_color ? static_cast<Readout::Tint>(column) : Readout::Tint::kUsual});
  }
  return plots;
}

void check_counts(const ByteCounts& actual, const ByteCounts& expected, Checks& checks) {
  Comparison comparison{.shape = {actual.size(), kLevels}};
  for (std::size_t place = 0; place < actual.size(); ++place) {
    for (int level = 0; level < kLevels; ++level)
      comparison.add(static_cast<double>(actual[place][level]), static_cast<double>(expected[place][level]));
  }
  checks.compare("counts", std::move(comparison), 0);
}

std::unique_ptr<Workload> counting_workload(Device device, std::string_view bytes, Simple simple) {
  return workload_for(device, ByteRows(levels_in(bytes)), simple);
}

std::unique_ptr<Workload> counting_workload(Device device, const Image<Rgba8>& image) {
  const std::vector<Rgba8> pixels = image.buffer().download();
  const ImageView<const Rgba8> on_host{pixels.data(), image.size().width, image.size().height};
  return workload_for(device, ByteRows(on_host), Simple::kTimed);
}

std::string random_bytes(std::size_t length) {
  std::string bytes(round_up(length, sizeof(std::uint64_t)), '\0');
  Random random(length);
  for (std::size_t i = 0; i < length; i += sizeof(std::uint64_t)) {
    const std::uint64_t bits = random.bits();
    std::memcpy(&bytes[i], &bits, sizeof(bits));
  }
  bytes.resize(length);
  return bytes;
}

}  // namespace kernelscope
