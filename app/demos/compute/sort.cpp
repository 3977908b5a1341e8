#include <fmt/format.h>

#include "app/core/units.h"
#include "app/demos/compute/compute.h"
#include "app/demos/compute/job_demo.h"
#include "app/demos/compute/sort_workload.h"
#include "app/io/data_file.h"
#include "app/io/npy.h"
#include "app/paint/sort_picture.h"

namespace kernelscope {
namespace sort {
namespace {

enum class Written : std::uint8_t { kKeys, kValues };

struct Settings {
  Keys keys = Keys::kSmall;
  int count = 1 << 18;
  Direction direction = Direction::kUp;

  bool operator==(const Settings&) const = default;
};

template <typename Key>
struct Job {
  Job(const Frame& frame, const TypedArray& keys, Direction direction)
      : input(frame.device, pairs_of<Key>(keys, direction)), sorter(frame.device, static_cast<int>(keys.count())) {
    sorter.poison();
    sorter.start(frame.kernel, input.data());
  }

  Buffer<Pair<Key>> input;
  Sorter<Key> sorter;
};

class Sort final : public JobDemo {
 public:
  void load(const std::filesystem::path& file) override {
    file_keys_ = std::make_shared<const TypedArray>(read_typed_array(file, kMaxPairs));
    restart();
  }

  void autotest(Trials& trials) override {
    for (const int count : {0, 1, 2, 35, kTile<std::uint32_t> + 1, 100'003})
      run_whole(trials, fmt::format("{} pairs", count), {{"count", std::to_string(count)}});
    run_whole(trials, "down", {{"count", std::to_string(4 * kTile<std::uint32_t>)}, {"direction", "down"}});
    run_whole(trials, "negative keys", {{"count", "13063"}, {"keys", "int32"}});
    run_whole(trials, "doubles, down", {{"count", "11527"}, {"keys", "float64"}, {"direction", "down"}});
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    return make_workload(frame.device, *keys_for(frame), settings_.direction);
  }

  [[nodiscard]] Footprint footprint(const Frame& /*frame*/) const override {
    const bool is_wide = file_keys_ ? file_keys_->width == sizeof(double) : settings_.keys == Keys::kFloat64;
    const double pairs = size().amount * (is_wide ? sizeof(Pair<std::uint64_t>) : sizeof(Pair<std::uint32_t>));
    return {3 * pairs, 1.5 * pairs};
  }

  std::vector<Case> cases(const Frame& frame) override {
    const bool is_gpu = frame.device.is_gpu();
    return {{is_gpu ? "sort/4m" : "sort/256k", [=] {
               return make_workload(frame.device, random_keys(Keys::kSmall, is_gpu ? 1 << 22 : 1 << 18, frame.seed),
                                    Direction::kUp);
             }}};
  }

 protected:
  [[nodiscard]] Work size() const override {
    return {file_keys_ ? static_cast<double>(file_keys_->count()) : settings_.count, "pairs", 100};
  }

  void declare_job(Parameters& parameters) override {
    parameters.add("count", settings_.count, {0, kMaxPairs}, "How many pairs, unless a file gives the keys")
        .logarithmic();
    parameters.add("keys", settings_.keys, {"small", "int32", "float64"},
                   "Random ones: below 65,536, of any 32 bits, or doubles");
    parameters.add("direction", settings_.direction, {"up", "down"},
                   "Either way, equal keys keep their order and NaN comes last");
    parameters.add("write", written_, {"keys", "values"},
                   "What --output holds; a value is its key's index in the input");
    parameters.hide_while([this] { return file_keys_ != nullptr; }, {"count", "keys"});
  }

  [[nodiscard]] bool is_stale(const Frame& frame) const override {
    return started_ != settings_ || kernel_ != frame.kernel;
  }

  void start(const Frame& frame) override {
    narrow_.reset();
    wide_.reset();
    keys_ = keys_for(frame);
    if (keys_->width == sizeof(std::uint64_t)) {
      wide_ = std::make_unique<Job<std::uint64_t>>(frame, *keys_, settings_.direction);
    } else {
      narrow_ = std::make_unique<Job<std::uint32_t>>(frame, *keys_, settings_.direction);
    }
    with_sorter([&](const auto& sorter) {
      passes_ = sorter.passes();
      history_ = History(frame.device, shades_of(*keys_), passes_);
      history_.record(sorter);
    });
    started_ = settings_;
    kernel_ = frame.kernel;
    moved_ = 0;
  }

  [[nodiscard]] double fraction_done() const override { return passes_ == 0 ? 1 : moved_ / (passes_ * size().amount); }

  double advance(const Frame& /*frame*/, double amount) override {
    const double before = moved_;
    with_sorter([&](auto& sorter) {
      moved_ += sorter.advance(static_cast<int>(std::min<double>(amount * passes_, kMaxPairs)));
      history_.record(sorter);
    });
    return (moved_ - before) / passes_;
  }

  void draw(const Frame& /*frame*/, chart::Rect page, ImageView<Rgba8> image, Overlay& overlay) override {
    constexpr float kLabelHeight = 14;
    const chart::Rect plot = overlay.inset(page.part({0, 0}, {1, 0.56F}), 132, 24, 24, 8);
    const chart::Rect bands = overlay.inset(page.part({0, 0.56F}, {1, 1}), 132, 8, 24, 34);
    history_.paint(plot, bands, image);
    overlay.text("high keys", overlay.beside(plot.at(0, 0), -10, 10), Overlay::Anchor::kRight);
    overlay.text("low keys", overlay.beside(plot.at(0, 1), -10, -10), Overlay::Anchor::kRight);
    overlay.ticks_below(bands, 0, size().amount, 1);
    const auto count = static_cast<float>(passes_ + 1);
    const int hop = 1 + static_cast<int>(kLabelHeight * overlay.unit() * count / bands.height);
    with_sorter([&](const auto& sorter) {
      for (int pass = passes_; pass >= 0; pass -= hop) {
        std::string label =
            pass == passes_ ? "sorted" : fmt::format("runs of {}", format_whole(sorter.run_after(pass)));
        overlay.text(pass == 0 ? "input" : label,
                     overlay.beside(bands.at(0, (static_cast<float>(pass) + 0.43F) / count), -10, 0),
                     Overlay::Anchor::kRight, pass == sorter.passes_done() ? kInk : kDimInk);
      }
    });
  }

  Readouts readouts(double rate) override {
    return {{"count", "Pairs", static_cast<std::int64_t>(keys_->count())},
            {"type", "Keys", type_name(*keys_)},
            {"passes", "Passes", std::int64_t{passes_}},
            {"pairs_per_second", "Pairs a second", rate}};
  }

  Data outcome() override {
    std::vector<std::uint32_t> indices;
    with_sorter([&](const auto& sorter) {
      for (const auto& pair : sorter.download()) indices.push_back(static_cast<std::uint32_t>(pair.value));
    });
    if (written_ == Written::kValues) return WholeArray{{indices.size()}, std::move(indices)};
    TypedArray sorted{{indices.size()}, keys_->kind, keys_->width};
    sorted.bytes.reserve(keys_->bytes.size());
    for (const std::uint32_t index : indices) sorted.bytes.append(keys_->bytes, index * keys_->width, keys_->width);
    return sorted;
  }

  void check(Checks& checks) override {
    with_sorter([&]<typename Key>(const Sorter<Key>& sorter) {
      const int run = fraction_done() == 1 ? kMaxPairs : sorter.run_after(sorter.passes_done());
      check_runs<Key>(*keys_, started_.direction, sorter.download(), run, checks);
    });
  }

 private:
  template <typename Use>
  void with_sorter(const Use& use) {
    wide_ ? use(wide_->sorter) : use(narrow_->sorter);
  }

  [[nodiscard]] std::shared_ptr<const TypedArray> keys_for(const Frame& frame) const {
    return file_keys_ ? file_keys_
                      : std::make_shared<const TypedArray>(random_keys(settings_.keys, settings_.count, frame.seed));
  }

  Settings settings_;
  Written written_ = Written::kKeys;
  std::shared_ptr<const TypedArray> file_keys_;

  Settings started_;
  Kernel kernel_ = Kernel::kTuned;
  std::shared_ptr<const TypedArray> keys_;
  std::unique_ptr<Job<std::uint32_t>> narrow_;
  std::unique_ptr<Job<std::uint64_t>> wide_;
  int passes_ = 0;
  double moved_ = 0;  // the number of pairs moved, summed over all passes
  History history_;
};

}  // namespace
}  // namespace sort

DemoInfo sort_demo() {
  return {.name = "sort",
          .summary = "A stable merge sort, pass by pass",
          .about =
              "Each pass merges sorted runs two by two. The simple kernel starts from runs of one, and a thread "
              "searches for each pair. The tuned one sorts whole tiles in shared memory, and then merges a tile at a "
              "time there. Memory bounds it.",
          .opens = "a NumPy array",
          .formats = {".npy"},
          .make = make_demo<sort::Sort>,
          .extensions = {".npy"}};
}

}  // namespace kernelscope
