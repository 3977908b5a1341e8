#include <fmt/format.h>

#include <bit>

#include "app/demos/compute/compute.h"
#include "app/demos/compute/job_demo.h"
#include "app/demos/compute/reduce_charts.h"
#include "app/demos/compute/reduce_checks.h"
#include "app/demos/compute/reduce_input.h"
#include "app/demos/compute/reduce_workload.h"
#include "app/io/data_file.h"
#include "app/os/text.h"
#include "app/paint/reduce_picture.h"

namespace kernelscope {
namespace reduce {
namespace {

constexpr std::size_t kMaxLeaves = 64;
constexpr std::array kOpNames{"max", "min", "sum"};
constexpr std::array kTypeNames{"int32", "int64", "float32", "float64"};

struct Settings {
  Op op = Op::kMax;
  Type type = Type::kInt32;
  int count = 1 << 24;
};

/// JSON has no NaN or infinity, so those are written as words. An integer that does not fit in 64 bits is written as a
/// string of digits.
Readout readout_of(Number number) {
  const auto* real = std::get_if<double>(&number);
  if (real == nullptr) {
    const Int128 whole = std::get<Int128>(number);
    if (whole != static_cast<std::int64_t>(whole)) return {"result", "Result", fmt::format("{}", whole)};
    return {"result", "Result", static_cast<std::int64_t>(whole)};
  }
  if (std::isfinite(*real)) return {"result", "Result", *real};
  return {"result", "Result", std::isnan(*real) ? "nan" : fmt::format("{}", *real)};
}

class Reduce final : public JobDemo {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("op", settings_.op, {kOpNames.begin(), kOpNames.end()}, "Any NaN makes the result NaN");
    parameters.add("count", settings_.count, {0, kMaxValues}, "How many values, unless a file gives them")
        .logarithmic()
        .on_cpu(1 << 22);
    parameters.add("type", settings_.type, {kTypeNames.begin(), kTypeNames.end()},
                   "The type of those values; a sum of integers is exact");
    declare_pace(parameters);
    parameters.hide_while([this] { return file_input_ != nullptr; }, {"count", "type"});
  }

  void load(const std::filesystem::path& file) override {
    const TypedArray array = read_typed_array(file, kMaxValues);
    file_input_ = std::make_shared<const Input>(input_of(array));
    restart();
  }

  void verify(const Frame& /*frame*/, const Canvas& canvas, Checks& checks) override {
    if (leaves_done_ == 0) return;
    // The run may have stopped early, so the check covers the largest subtree that is complete.
    const std::size_t leaves = std::bit_floor(leaves_done_);
    const Values covered = input_->on_host().part(0, values().count * leaves / leaves_);
    check_result(is_done_[1] ? "the result" : "the result so far", settings_.op, covered,
                 number_at(totals(nodes_.download().data()), leaves_ / leaves), checks);
    check_chart(canvas, checks);
  }

  void autotest(Trials& trials) override {
    constexpr std::array kCounts{0, 1, 3, 100'003};
    for (std::size_t i = 0; i < kTypeNames.size() * kOpNames.size(); ++i) {
      const char* type = kTypeNames.at(i / kOpNames.size());
      const char* op = kOpNames.at(i % kOpNames.size());
      const std::string count = std::to_string(kCounts.at(i % kCounts.size()));
      run_whole(trials, fmt::format("{} of {} {}", op, count, type), {{"op", op}, {"type", type}, {"count", count}});
      trials.name_checks(fmt::format("{} of {}", op, type));
      check_variants(trials.frame(), settings_.type, settings_.op, trials.checks());
      if (settings_.type != Type::kInt64) continue;
      trials.name_checks(fmt::format("{} in 128 bits", op));
      check_variants(trials.frame(), Type::kInt128, settings_.op, trials.checks());
    }
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    return make_workload(frame.device, settings_.op, input_for(frame));
  }

  [[nodiscard]] Footprint footprint(const Frame& /*frame*/) const override {
    const double bytes =
        size().amount * static_cast<double>(bytes_of(file_input_ ? file_input_->type : settings_.type));
    const double simple_passes = 0.75 * size().amount * sizeof(double);
    return {bytes + simple_passes, file_input_ ? 0 : bytes};
  }

  std::vector<Case> cases(const Frame& frame) override {
    const bool is_gpu = frame.device.is_gpu();
    return {{is_gpu ? "reduce/max" : "reduce/max-16m", [=] {
               return make_workload(
                   frame.device, Op::kMax,
                   std::make_shared<const Input>(random_input(Type::kInt32, is_gpu ? 1 << 28 : 1 << 24, frame.seed)));
             }}};
  }

 protected:
  [[nodiscard]] JobSize size() const override {
    return {file_input_ ? static_cast<double>(file_input_->on_host().count) : settings_.count, "values"};
  }

  void start(const Frame& frame) override {
    copy_ = {};
    input_ = input_for(frame);
    copy_ = Buffer<std::byte>(frame.device, input_->bytes);
    leaves_ = std::bit_floor(std::clamp<std::size_t>(values().count, 1, kMaxLeaves));
    nodes_ = Buffer<std::byte>(frame.device, 2 * leaves_ * node_bytes());
    nodes_.fill_with_byte(0xA5);
    is_done_.assign(2 * leaves_, false);
    leaves_done_ = 0;
    variant_times_ = VariantTimes(frame.device, settings_.op, values());
    find_extent();
  }

  [[nodiscard]] double fraction_done() const override {
    return static_cast<double>(leaves_done_) / static_cast<double>(leaves_);
  }

  /// Reduces the next leaf of the tree, and then each node above it whose two children are now both done.
  double advance(Kernel kernel, double /*wanted*/, double /*limit*/) override {
    const Values leaf = leaf_of(values(), leaves_done_);
    std::size_t node = leaves_ + leaves_done_++;
    for (Values from = leaf;; from = totals(nodes_.data()).part(node - 1, 2), node /= 2) {
      reduce(nodes_.device(), variant_of(kernel), settings_.op, from, nodes_.data() + (node * node_bytes()), scratch_);
      is_done_[node] = true;
      if (node == 1 || node % 2 == 0) break;
    }
    return static_cast<double>(leaf.count);
  }

  void draw(const Frame& frame, chart::Rect page, ImageView<Rgba8> image, Overlay& overlay) override {
    const chart::Rect plot = overlay.inset(page.part({0, 0.46F}, {1, 0.69F}), 24, 0, 24, 0);
    const std::size_t done = values().count * leaves_done_ / leaves_;
    paint(frame.device, values(), done, extent_.min, extent_.max, plot,
          chart::cleared_light(frame.device, image.size(), light_), image);
    const std::vector<std::byte> nodes = nodes_.download();
    draw_tree(settings_.op, totals(nodes.data()), is_done_,
              overlay.inset(page.part({0, 0}, {1, 0.46F}), 24, 30, 24, 10), overlay);
    variant_times_.draw(overlay.inset(page.part({0, 0.69F}, {1, 1}), 24, 10, 24, 12), overlay);
  }

  bool prepare_picture() override {
    if (variant_times_.is_complete()) return false;
    variant_times_.run_next();
    return true;
  }

  Readouts readouts(double /*rate*/) override {
    Readouts readouts{{"count", "Values", static_cast<std::int64_t>(values().count)}, {"type", "Type", type_name()}};
    if (is_done_[1] && values().count == 0 && settings_.op != Op::kSum) {
      readouts.push_back({"result", "Result", "none"});
    } else if (is_done_[1]) {
      readouts.push_back(readout_of(number_at(totals(nodes_.download().data()), 1)));
    }
    for (const auto& [name, milliseconds] : variant_times_.entries()) {
      std::string key = lower_case(name) + "_ms";
      std::ranges::replace(key, ' ', '_');
      readouts.push_back({key, "", milliseconds});
    }
    return readouts;
  }

 private:
  [[nodiscard]] Values values() const { return input_->on(copy_); }
  [[nodiscard]] Values totals(const std::byte* nodes) const { return {total_of(input_->type), nodes, 2 * leaves_}; }
  [[nodiscard]] std::size_t node_bytes() const { return bytes_of(total_of(input_->type)); }
  /// 128-bit integers are reported as 64-bit, because they only hold 64-bit input whose sum needs the extra bits.
  [[nodiscard]] const char* type_name() const {
    return kTypeNames.at(static_cast<std::size_t>(input_->type == Type::kInt128 ? Type::kInt64 : input_->type));
  }
  [[nodiscard]] Values leaf_of(Values all, std::size_t leaf) const {
    const std::size_t first = all.count * leaf / leaves_;
    return all.part(first, (all.count * (leaf + 1) / leaves_) - first);
  }
  [[nodiscard]] std::shared_ptr<const Input> input_for(const Frame& frame) const {
    return file_input_ ? file_input_
                       : std::make_shared<const Input>(random_input(settings_.type, settings_.count, frame.seed));
  }

  /// Finds the range of the values that are plotted.
  void find_extent() {
    const Values all = input_->on_host();
    const std::size_t samples = std::min(all.count, kMaxPlotted);
    extent_ = {INFINITY, -INFINITY};
    for (std::size_t sample = 0; sample < samples; ++sample) {
      const double value = all.rounded(sample * all.count / samples);
      if (std::isfinite(value)) extent_ = {std::min(extent_.min, value), std::max(extent_.max, value)};
    }
  }

  Settings settings_;
  std::shared_ptr<const Input> file_input_;

  std::shared_ptr<const Input> input_;
  Buffer<std::byte> copy_;
  Range extent_;
  std::size_t leaves_ = 1;
  std::size_t leaves_done_ = 0;
  // The tree is stored like a binary heap: the root is at index 1, and the children of node n are at 2n and 2n + 1.
  Buffer<std::byte> nodes_;
  std::vector<bool> is_done_;
  Buffer<std::byte> scratch_;
  VariantTimes variant_times_;
  Buffer<unsigned long long> light_;
};

}  // namespace
}  // namespace reduce

DemoInfo reduce_demo() {
  return {.name = "reduce",
          .summary = "The maximum, minimum or sum, as a tree",
          .about =
              "Each leaf is one reduction of a part of the array. The bars time the classic kernels on this device: "
              "each mends what holds back the one above it. The tuned one reads 16 bytes at a time and leaves little "
              "to the tree. Memory bounds it.",
          .opens = "a NumPy array",
          .make = make_demo<reduce::Reduce>,
          .extensions = {".npy"}};
}

}  // namespace kernelscope
