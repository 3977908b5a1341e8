#include <fmt/core.h>

#include <cmath>

#include "app/demos/filters/counts.h"
#include "app/demos/filters/filter_demo.h"
#include "app/demos/filters/filters.h"
#include "app/os/file.h"

namespace kernelscope {
namespace {

constexpr std::size_t kMaxHistogramFileBytes = 8 * kGibibyte;

/// Shows the first bytes of a file as a square of grey pixels. If the file is too short, its last byte is repeated.
Picture picture_of(std::span<const std::uint8_t> bytes) {
  constexpr double kMaxPreviewSide = 1024;
  const int side = static_cast<int>(std::min(std::ceil(std::sqrt(bytes.size())), kMaxPreviewSide));
  Picture picture{.size = {side, side}, .is_grey = true};
  for (std::size_t i = 0; i < picture.size.area(); ++i) {
    const std::uint8_t level = bytes[std::min(i, bytes.size() - 1)];
    picture.pixels.push_back({level, level, level, 255});
  }
  return picture;
}

class HistogramDemo final : public FilterDemo<Rgba8> {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("bins", bins_, {"64", "256"}, "How finely to count the 256 levels");
    parameters.add("bytes", wants_bytes_, "Count the bytes of any file, rather than the channels of an image");
    declare_noise(parameters, 0);
  }

  void load(const std::filesystem::path& file) override {
    if (wants_bytes_) {
      take_bytes(read_file(file, kMaxHistogramFileBytes));
      show(picture_of(bytes_on_host()));
    } else {
      FilterDemo::load(file);
      take_bytes({});
    }
    file_ = file;
  }

  void prepare(const Frame& frame) override {
    if (wants_bytes_ == bytes_.empty()) {
      const std::string_view pixels(reinterpret_cast<const char*>(picture().pixels.data()),
                                    wants_bytes_ ? std::span(picture().pixels).size_bytes() : 0);
      file_.empty() ? take_bytes(std::string(pixels)) : load(file_);
    }
    if (bytes_on_device_.size() != bytes_.size()) bytes_on_device_ = {frame.device, bytes_on_host()};
    counts_.grow_to(frame.device, 2);
    FilterDemo::prepare(frame);
  }

  [[nodiscard]] Work work() const override {
    const Work pixels = FilterDemo::work();
    const auto bytes = static_cast<double>(bytes_.size());
    return bytes_.empty() ? pixels : Work{pixels.amount > 0 ? bytes : 0, "bytes"};
  }

  Readouts report(const Frame& frame, const Canvas& canvas, double rate) override {
    Readouts readouts = bytes_.empty() ? FilterDemo::report(frame, canvas, rate)
                                       : Readouts{{"bytes", "Bytes", static_cast<double>(bytes_.size())}};
    std::ranges::move(plots_of(table()), std::back_inserter(readouts));
    return readouts;
  }

  [[nodiscard]] FileCost cost_of(const std::filesystem::path& file) const override {
    if (!wants_bytes_) return FilterDemo::cost_of(file);
    return {.bytes = 2 * std::filesystem::file_size(file)};  // a core counts bytes about as fast as they reach a GPU
  }

  Data results(const Canvas& canvas, std::string_view extension) override {
    return extension == ".csv" ? table() : FilterDemo::results(canvas, extension);
  }

  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override {
    FilterDemo::verify(frame, canvas, checks);
    check_counts(counts(),
                 bytes_.empty() ? reference_counts(filtering().input_on_host().view())
                                : reference_counts(ByteRows(bytes_on_host())),
                 checks);
  }

  void autotest(Trials& trials) override {
    try_sizes(trials, {}, {{1, 1}, {1, 37}, {37, 1}, {4, 3}, {1031, 5}, {263, 131}});
    try_sizes(trials, {{"bins", "64"}}, {{67, 31}});
    for (const std::size_t length : {1, 15, 17, 28'001, 100'003}) {
      take_bytes(random_bytes(length));
      trials.run(fmt::format("{} bytes", length), {{"bytes", "on"}});
    }
    take_bytes(std::string(70'001, '\xFF'));
    trials.run("constant bytes", {{"bytes", "on"}});
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    prepare(frame);
    if (!bytes_.empty()) return counting_workload(frame.device, bytes_);
    if (needs_general_filter(picture())) return FilterDemo::workload(frame);
    FilterInput<Rgba8> input(frame.device, picture());
    input.set_noise(noise(), frame.seed);
    return counting_workload(frame.device, input.color());
  }

  std::vector<Case> cases(const Frame& frame) override {
    const Device device = frame.device;
    const std::size_t length = device.is_gpu() ? kGibibyte : 16 * kMebibyte;
    const std::string name = device.is_gpu() ? "histogram/256" : "histogram/256-16m";
    return {
        {name, [=] { return counting_workload(device, random_bytes(length)); }},
        {name + "-constant", [=] { return counting_workload(device, std::string(length, 'k'), Simple::kSkipped); }}};
  }

 private:
  enum class Bins : std::uint8_t { k64, k256 };

  FilterSpec<Rgba8> spec(const Frame& /*frame*/) override {
    const auto count_file = [this](const auto& job) {
      if (!bytes_.empty()) count_bytes(job.device, job.kernel, ByteRows(bytes_on_device_.span()), counts_.data() + 1);
    };
    const auto apply_general = [this, count_file](const FilterJob<Rgba16>& job) {
      count_and_equalise(job, counts_.data(), bins(), tables_);
      count_file(job);
    };
    const auto apply = [this, count_file](const FilterJob<Rgba8>& job) {
      count_bytes(job.device, job.kernel, ByteRows(job.in), counts_.data());
      equalise(job, counts_.data(), bins(), curves_);
      count_file(job);
    };
    return {.settings = {1.0 * bins(), static_cast<double>(bytes_.size())},
            .apply = apply,
            .reference = [bins = bins()](ReferenceImage image) { return ReferenceEqualiser(image, bins); },
            .tolerance = 0.5 + 1e-9,
            .needs_whole_image = true,
            .apply_general = apply_general};
  }

  [[nodiscard]] double nanoseconds_a_pixel() const override { return 4; }

  void take_bytes(std::string bytes) {
    bytes_ = std::move(bytes);
    bytes_on_device_ = {};
  }

  [[nodiscard]] int bins() const { return bins_ == Bins::k64 ? 64 : kLevels; }
  [[nodiscard]] std::span<const std::uint8_t> bytes_on_host() const { return levels_in(bytes_); }
  [[nodiscard]] ByteCounts counts() const {
    ByteCounts counts{};
    copy_bytes(counts_.device(), &counts, counts_.data() + (bytes_.empty() ? 0 : 1), sizeof(counts));
    return counts;
  }
  Table table() { return bytes_.empty() ? table_of(counts(), bins(), picture()) : table_of(counts(), bins()); }

  Bins bins_ = Bins::k256;
  bool wants_bytes_ = false;
  std::filesystem::path file_;
  std::string bytes_;  // empty while it counts an image
  Buffer<std::uint8_t> bytes_on_device_;
  Buffer<ByteCounts> counts_;  // [0] counts the picture's levels, and [1] the file's bytes
  Buffer<std::uint8_t> curves_;
  Buffer<unsigned> tables_;  // used by count_and_equalise(), for 16-bit pixels
};

}  // namespace

DemoInfo histogram_demo() {
  DemoInfo info = filter_info<HistogramDemo>(
      "histogram", "Counts an image's levels, and evens them out",
      "In the simple kernel every thread adds to the same counters, and waits its turn. The tuned kernel gives each "
      "lane of a warp counters of its own in shared memory, so nothing collides even on a blank image, and memory "
      "bandwidth bounds it.");
  info.formats.insert(info.formats.begin(), ".csv");
  info.extensions.emplace_back("*");  // with --bytes
  return info;
}

}  // namespace kernelscope
