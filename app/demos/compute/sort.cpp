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
  Method method = Method::kRadix;
};

template <typename Key>
struct Job {
  Job(const Frame& frame, const TypedArray& keys, const Settings& settings)
      : input(frame.device, pairs_of<Key>(keys, settings.direction)),
        sorter(frame.device, static_cast<int>(keys.count()), settings.method) {
    sorter.poison();
    sorter.start(frame.kernel, input.data());
  }

  Buffer<Pair<Key>> input;
  Sorter<Key> sorter;
};

class Sort final : public JobDemo {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("count", settings_.count, {0, kMaxPairs}, "How many pairs, unless a file gives the keys")
        .logarithmic();
    parameters.add("keys", settings_.keys, {"small", "int32", "float64"},
                   "Random ones: below 65,536, of any 32 bits, or doubles");
    parameters.add("method", settings_.method, {"radix", "merge"},
                   "By the keys' digits, or by merging runs; the result is the same");
    parameters.add("direction", settings_.direction, {"up", "down"},
                   "Either way, equal keys keep their order and NaN comes last");
    declare_pace(parameters);
    parameters.add("write", written_, {"keys", "values"},
                   "What --output holds; a value is its key's index in the input");
    parameters.hide_while([this] { return file_keys_ != nullptr; }, {"count", "keys"});
  }

  void load(const std::filesystem::path& file) override {
    file_keys_ = std::make_shared<const TypedArray>(read_typed_array(file, kMaxPairs));
    restart();
  }

  Data results(const Canvas& /*canvas*/, std::string_view /*extension*/) override {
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

  void verify(const Frame& /*frame*/, const Canvas& canvas, Checks& checks) override {
    with_sorter([&]<typename Key>(const Sorter<Key>& sorter) {
      const int run = fraction_done() == 1 ? kMaxPairs : sorter.run_after(sorter.passes_done());
      check_runs<Key>(*keys_, settings_.direction, sorter.download(), run, checks,
                      sorter.bits_after(sorter.passes_done()));
    });
    check_chart(canvas, checks);
  }

  void autotest(Trials& trials) override {
    for (const auto& [method, tile] :
         {std::pair("radix", kRadixTile<std::uint32_t>), std::pair("merge", kTile<std::uint32_t>)}) {
      const auto run = [&, method = method](const std::string& name, int count, std::vector<Setting> settings = {}) {
        settings.insert(settings.end(), {{"count", std::to_string(count)}, {"method", method}});
        // Only the radix sort's checks have the method in their names.
        run_whole(trials, method == std::string_view("radix") ? "radix, " + name : name, settings);
      };
      for (const int count : {0, 1, 2, 35, tile + 1, 100'003}) run(fmt::format("{} pairs", count), count);
      run("down", 4 * tile, {{"direction", "down"}});
      run("negative keys", 13063, {{"keys", "int32"}});
      run("doubles, down", 11527, {{"keys", "float64"}, {"direction", "down"}});
    }
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    return make_workload(frame.device, *keys_for(frame), settings_.direction, settings_.method);
  }

  [[nodiscard]] Footprint footprint(const Frame& /*frame*/) const override {
    const bool is_wide = file_keys_ ? file_keys_->width == sizeof(double) : settings_.keys == Keys::kFloat64;
    const double pairs = size().amount * (is_wide ? sizeof(Pair<std::uint64_t>) : sizeof(Pair<std::uint32_t>));
    return {3 * pairs, 1.5 * pairs};
  }

  std::vector<Case> cases(const Frame& frame) override {
    const auto sorting = [&](const char* name, Keys keys, int count, Method method) {
      return Case{name, [=] {
                    return make_workload(frame.device, random_keys(keys, count, frame.seed), Direction::kUp, method);
                  }};
    };
    if (!frame.device.is_gpu()) {
      return {sorting("sort/256k", Keys::kSmall, 1 << 18, Method::kMerge),
              sorting("sort/radix-256k", Keys::kInt32, 1 << 18, Method::kRadix)};
    }
    return {sorting("sort/4m", Keys::kSmall, 1 << 22, Method::kMerge),
            sorting("sort/radix-4m", Keys::kInt32, 1 << 22, Method::kRadix),
            sorting("sort/radix-64m", Keys::kInt32, 1 << 26, Method::kRadix)};
  }

 protected:
  [[nodiscard]] JobSize size() const override {
    return {file_keys_ ? static_cast<double>(file_keys_->count()) : settings_.count, "pairs", 100};
  }

  void start(const Frame& frame) override {
    narrow_.reset();
    wide_.reset();
    keys_ = keys_for(frame);
    if (keys_->width == sizeof(std::uint64_t)) {
      wide_ = std::make_unique<Job<std::uint64_t>>(frame, *keys_, settings_);
    } else {
      narrow_ = std::make_unique<Job<std::uint32_t>>(frame, *keys_, settings_);
    }
    with_sorter([&](const auto& sorter) {
      passes_ = sorter.passes();
      history_ = History(frame.device, shades_of(*keys_), passes_);
      history_.record(sorter);
    });
    moved_ = 0;
  }

  [[nodiscard]] double fraction_done() const override { return passes_ == 0 ? 1 : moved_ / (passes_ * size().amount); }

  double advance(Kernel /*kernel*/, double wanted, double /*limit*/) override {
    const double before = moved_;
    with_sorter([&](auto& sorter) {
      moved_ += sorter.advance(static_cast<int>(std::min<double>(wanted * passes_, kMaxPairs)));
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
        std::string label = settings_.method == Method::kRadix ? fmt::format("by {} bits", sorter.bits_after(pass))
                                                               : "runs of " + format_whole(sorter.run_after(pass));
        if (pass == passes_) label = "sorted";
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
  return {
      .name = "sort",
      .summary = "A radix sort and a merge sort, pass by pass",
      .about =
          "Each pass of the radix sort orders the pairs by one more byte of their keys, from the lowest up, so they "
          "look shuffled until the last. Each pass of the merge sort joins sorted runs two by two. The tuned kernels "
          "work on a tile at a time in shared memory. Memory bounds both.",
      .opens = "a NumPy array",
      .formats = {".npy"},
      .make = make_demo<sort::Sort>,
      .extensions = {".npy"}};
}

}  // namespace kernelscope
