#include "app/demos/compute/reduce_charts.h"

#include <fmt/core.h>

#include <bit>

#include "app/core/units.h"
#include "kernels/runtime/timer.h"

namespace kernelscope::reduce {
namespace {

constexpr std::size_t kLabelledNodes = 8;

int level_of(std::size_t node) { return static_cast<int>(std::bit_width(node)) - 1; }

/// A color for each finished node. A sum is colored by its mean, so that all levels of the tree use the same scale.
std::vector<Vec3f> colors_of(Op op, Values nodes, const std::vector<bool>& is_done) {
  const auto measure_of = [&](std::size_t node) {
    return std::ldexp(nodes.rounded(node), op == Op::kSum ? level_of(node) : 0);
  };
  double low = INFINITY;
  double high = -INFINITY;
  for (std::size_t leaf = nodes.count / 2; leaf < nodes.count; ++leaf) {
    if (!is_done[leaf] || !std::isfinite(measure_of(leaf))) continue;
    low = std::min(low, measure_of(leaf));
    high = std::max(high, measure_of(leaf));
  }
  std::vector<Vec3f> colors(nodes.count, kFaintInk);
  for (std::size_t node = 1; node < nodes.count; ++node) {
    if (is_done[node])
      colors[node] = chart::spectrum(high > low ? static_cast<float>((measure_of(node) - low) / (high - low)) : 0.5F);
  }
  return colors;
}

}  // namespace

void draw_tree(Op op, Values nodes, const std::vector<bool>& is_done, chart::Rect rect, Overlay& overlay) {
  const auto depth = static_cast<float>(std::max(level_of(nodes.count - 1), 1));
  const auto place_of = [&](std::size_t node) {
    const std::size_t in_level = std::bit_floor(node);
    return rect.at((static_cast<float>(node - in_level) + 0.5F) / static_cast<float>(in_level),
                   static_cast<float>(level_of(node)) / depth);
  };
  const std::vector<Vec3f> colors = colors_of(op, nodes, is_done);
  for (std::size_t node = nodes.count - 1; node > 1; --node) {
    const bool is_joined = is_done[node / 2];
    const bool goes_on = is_joined && (op == Op::kSum || nodes.rounded(node) == nodes.rounded(node / 2));
    const Vec3f color = is_joined ? mix(kFaintInk, colors[node], goes_on ? 1 : 0.25F) : kFaintInk;
    overlay.line(place_of(node), place_of(node / 2), color, goes_on ? 2.2F : 1.2F);
  }
  for (std::size_t node = 1; node < nodes.count; ++node) {
    overlay.disc(place_of(node), 7 - (0.55F * static_cast<float>(level_of(node))), colors[node]);
    if (!is_done[node] || node >= kLabelledNodes) continue;
    const bool is_left = node % 2 == 0;
    overlay.text(fmt::format("{:.6g}", nodes.rounded(node)), overlay.beside(place_of(node), is_left ? -11 : 11, -10),
                 is_left ? Overlay::Anchor::kRight : Overlay::Anchor::kLeft, node == 1 ? kInk : kDimInk);
  }
}

VariantTimes::VariantTimes(Device device, Op op, Values values)
    : op_(op),
      values_(values.part(0, std::min<std::size_t>(values.count, device.is_fast() ? 1 << 26 : 1 << 21))),
      variants_(variants_on(device)),
      result_(device, sizeof(Int128)) {}

void VariantTimes::run_next() {
  constexpr int kRuns = 5;
  const Device device = result_.device();
  const Variant variant = variants_[entries_.size()];
  std::vector<Timer> timers;
  timers.reserve(kRuns);
  for (int i = 0; i < kRuns; ++i) timers.emplace_back(device);
  reduce(device, variant, op_, values_, result_.data(), scratch_);
  for (Timer& timer : timers) {
    timer.start();
    reduce(device, variant, op_, values_, result_.data(), scratch_);
    timer.stop();
  }
  std::array<double, kRuns> times{};
  std::ranges::transform(timers, times.begin(), &Timer::milliseconds);
  std::ranges::sort(times);
  entries_.push_back({name_of(variant, device), std::max(times[kRuns / 2], 1e-6)});
}

void VariantTimes::draw(chart::Rect rect, Overlay& overlay) const {
  overlay.text(fmt::format("The kernels from naive to tuned, each timed on {} values",
                           format_whole(static_cast<std::int64_t>(values_.count))),
               overlay.beside(rect.at(0, 0), 0, 8));
  if (entries_.empty()) return;
  const chart::Rect bars = overlay.inset(rect, 128, 22, 170, 0);
  const double best = std::ranges::min(entries_, {}, &Entry::milliseconds).milliseconds;
  const float each = 1 / static_cast<float>(variants_.size());
  for (float top = 0; const auto& [name, milliseconds] : entries_) {
    const chart::Rect bar =
        bars.part({0, top + (0.14F * each)}, {static_cast<float>(best / milliseconds), top + (0.86F * each)});
    const bool is_tuned = name == name_of(Variant::kTuned, result_.device());
    const double rate = 1000 * static_cast<double>(values_.count * bytes_of(values_.type)) / milliseconds;
    overlay.box(bar, is_tuned ? kMintInk : Vec3f{0.25F, 0.38F, 0.68F});
    overlay.text(std::string(name), overlay.beside(bar.at(0, 0.5F), -10, 0), Overlay::Anchor::kRight);
    overlay.text(fmt::format("{}, {}", format_rate(rate, "bytes"), format_milliseconds(milliseconds)),
                 overlay.beside(bar.at(1, 0.5F), 8, 0), Overlay::Anchor::kLeft, kInk);
    top += each;
  }
}

}  // namespace kernelscope::reduce
