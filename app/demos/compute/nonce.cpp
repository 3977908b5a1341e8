#include <fmt/format.h>

#include <bit>

#include "app/core/units.h"
#include "app/demos/compute/compute.h"
#include "app/demos/compute/job_demo.h"
#include "app/demos/compute/nonce_checks.h"
#include "app/paint/nonce_picture.h"

namespace kernelscope {
namespace nonce {
namespace {

constexpr std::int64_t kUsualCount = 1 << 24;
// With fewer hashes than this in a frame, launching the kernel would take longer than running it.
constexpr double kMinInFrame = 1 << 19;

struct Settings {
  std::string header{kFirstBlock};
  std::int64_t start = 0;
  std::int64_t count = kUsualCount;

  [[nodiscard]] Search search_on(Device device) const { return {device, parse_header(header), start, count}; }
};

std::unique_ptr<Workload> make_workload(Device device, const Settings& settings) {
  // SHA-256 is applied twice, but only the work that depends on the nonce must be repeated for each one. That is 122
  // rounds and about 80 message words.
  constexpr double kInstructionsInHash = (122 * 17) + (80 * 11);
  const auto search = std::make_shared<Search>(settings.search_on(device));
  const auto hashes = static_cast<double>(search->count());
  const auto run = [=](Kernel kernel) {
    search->restart();
    search->advance(kernel, search->count());
  };
  return workload_of({.work = {hashes, "hashes"},
                      .run = run,
                      .check = [=](Kernel, Checks& checks) { check_search(*search, checks); },
                      .demand = [=] { return Demand{.operations = hashes * kInstructionsInHash}; }});
}

class Nonce final : public JobDemo {
 public:
  void declare(Parameters& parameters) override {
    parameters.add_text(
        "header", settings_.header, "80 bytes as 160 hexadecimal digits",
        [](std::string_view hex) { parse_header(hex); },
        "The block header; by default that of the first Bitcoin block");
    parameters.add("count", settings_.count, {1, kNonces}, "How many nonces to try").logarithmic().default_from([this] {
      const bool has_start = start_parameter_ != nullptr && start_parameter_->is_chosen();
      return static_cast<double>(std::min(kUsualCount, kNonces - (has_start ? settings_.start : 0)));
    });
    start_parameter_ =
        &parameters
             .add("start", settings_.start, {0, kNonces - 1}, "The first; by default the header's own is in the middle")
             .default_from([this] {
               const std::int64_t centered = parse_header(settings_.header).nonce() - (settings_.count / 2);
               return static_cast<double>(std::clamp<std::int64_t>(centered, 0, kNonces - settings_.count));
             });
    declare_pace(parameters);
  }

  void verify(const Frame& /*frame*/, const Canvas& canvas, Checks& checks) override {
    check_search(*search_, checks);
    check_chart(canvas, checks);
  }

  void autotest(Trials& trials) override {
    check_test_vectors(trials.frame().device, trials.checks());
    run_whole(trials, "nonce 0", {{"start", "0"}, {"count", "1"}});
    run_whole(trials, "the last nonces", {{"start", std::to_string(kNonces - 1031)}});
    run_whole(trials, "another header", {{"header", std::string(160, 'B')}, {"start", "7"}, {"count", "32771"}});
    // From 32 nonces to a cell on, the tuned kernel keeps only a warp's lowest hash.
    run_whole(trials, "16 nonces to a cell", {{"count", std::to_string((8 * Search::kMaxCells) + 1)}});
    run_whole(trials, "32 nonces to a cell", {{"count", std::to_string((16 * Search::kMaxCells) + 1)}});
    if (trials.frame().device.is_gpu() && trials.frame().kernel == Kernel::kTuned)
      trials.run("two nonces to a thread", {{"count", std::to_string((1 << 20) + 33)}, {"pace", "0"}});
    run_whole(trials, "the first block", {{"count", "4099"}});
    if (const std::optional<Found> found = search_->lowest()) check_first_block(*found, trials.checks());
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override { return make_workload(frame.device, settings_); }

  std::vector<Case> cases(const Frame& frame) override {
    const bool is_gpu = frame.device.is_gpu();
    const std::int64_t count = is_gpu ? 1 << 30 : 1 << 18;
    const Settings settings{.start = parse_header(kFirstBlock).nonce() - (count / 2), .count = count};
    return {{is_gpu ? "nonce/sha256d" : "nonce/sha256d-256k", [=] { return make_workload(frame.device, settings); }}};
  }

 protected:
  [[nodiscard]] JobSize size() const override { return {static_cast<double>(settings_.count), "hashes", 100}; }

  void start(const Frame& frame) override { search_ = std::make_unique<Search>(settings_.search_on(frame.device)); }

  [[nodiscard]] double fraction_done() const override {
    return static_cast<double>(search_->done()) / static_cast<double>(search_->count());
  }

  double advance(Kernel kernel, double wanted, double limit) override {
    const double fewest = std::min({kMinInFrame, static_cast<double>(search_->count()) / 16, limit});
    return static_cast<double>(search_->advance(kernel, static_cast<std::int64_t>(std::max({wanted, fewest, 1.0}))));
  }

  void draw(const Frame& /*frame*/, chart::Rect page, ImageView<Rgba8> image, Overlay& overlay) override {
    const std::size_t cells = search_->cells().size();
    const chart::Rect rect = overlay.inset(page, 24, 44, 24, 68);
    const auto columns = static_cast<int>(std::ceil(std::sqrt(static_cast<float>(cells) * rect.width / rect.height)));
    const Map map{rect,
                  {columns, divide_up(static_cast<int>(cells), columns)},
                  std::max(std::countr_zero(static_cast<std::uint64_t>(search_->nonces_in_cell())) - 1, 0)};
    paint(*search_, map, image);
    overlay.text(
        fmt::format("Nonces {} to {}, {} to a cell", format_whole(search_->start()),
                    format_whole(search_->start() + search_->count() - 1), format_whole(search_->nonces_in_cell())),
        overlay.beside(map.rect.at(0, 0), 0, -18));
    draw_key(map, overlay);
    if (const std::optional<Found> found = search_->lowest()) point_out(*found, map, overlay);
  }

  Readouts readouts(double rate) override {
    Readouts readouts{{"hashes_per_second", "Hashes a second", rate}};
    if (const std::optional<Found> found = search_->lowest()) {
      readouts.insert(readouts.end(), {{"nonce", "Best nonce", std::int64_t{found->nonce}},
                                       {"zero_bits", "Leading zero bits", std::int64_t{leading_zero_bits(found->hash)}},
                                       {"meets_target", "Meets the target", search_->header().is_met_by(found->hash)},
                                       {"hash", "", hex_of(found->hash)}});
    }
    return readouts;
  }

 private:
  static void draw_key(const Map& map, Overlay& overlay) {
    constexpr float kSwatch = 30;
    const chart::Point first = overlay.beside(map.rect.at(1, 1), -kSwatch * Map::kShadesOfZeros, 18);
    overlay.text("Leading zero bits of a cell's lowest hash", overlay.beside(first, -12, 6), Overlay::Anchor::kRight);
    for (int shade = 0; shade < Map::kShadesOfZeros; ++shade) {
      const chart::Point corner = overlay.beside(first, kSwatch * static_cast<float>(shade), 0);
      overlay.box({corner.x, corner.y, kSwatch * overlay.unit(), 12 * overlay.unit()},
                  map.color_of(map.min_zeros + shade));
      overlay.text(fmt::format("{}{}", map.min_zeros + shade, shade == Map::kShadesOfZeros - 1 ? "+" : ""),
                   overlay.beside(corner, kSwatch / 2, 25), Overlay::Anchor::kMiddle);
    }
  }

  void point_out(const Found& found, const Map& map, Overlay& overlay) const {
    const auto [column, row] =
        position_of((found.nonce - search_->start()) / search_->nonces_in_cell(), map.grid.width);
    const auto corner = [&](int x, int y) {
      return chart::Point{static_cast<float>(x) / static_cast<float>(map.grid.width),
                          static_cast<float>(y) / static_cast<float>(map.grid.height)};
    };
    const chart::Rect cell = map.rect.part(corner(column, row), corner(column + 1, row + 1));
    overlay.outline(overlay.inset(cell, -7, -7, -7, -7), kInk, 2);
    overlay.text(fmt::format("Lowest: {} zero bits at {}", leading_zero_bits(found.hash), format_whole(found.nonce)),
                 overlay.beside(map.rect.at(0, 1), 0, 24), Overlay::Anchor::kLeft, kInk);
  }

  Settings settings_;
  const Parameter* start_parameter_ = nullptr;
  std::unique_ptr<Search> search_;
};

}  // namespace
}  // namespace nonce

DemoInfo nonce_demo() {
  return {.name = "nonce",
          .summary = "The search for a block's lowest hash",
          .about =
              "Each nonce goes into a block header, which is hashed twice with SHA-256. The header's first 64 bytes "
              "are hashed only once. The tuned kernel hands its additions to the idle multipliers. The integer units "
              "bound it.",
          .make = make_demo<nonce::Nonce>};
}

}  // namespace kernelscope
