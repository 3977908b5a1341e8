#include "app/demos/filters/filter_demo.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "app/core/console.h"
#include "app/demos/filters/checks.h"
#include "app/demos/filters/workload.h"
#include "app/io/image/picture_file.h"
#include "app/os/file.h"
#include "kernels/picture/landscape.h"
#include "kernels/runtime/random.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {
namespace {

/// The peak signal-to-noise ratio (PSNR) over the red, green and blue of the visible pixels. `pixel_at` returns the
/// pixel with a given index.
double psnr_of(const std::vector<Rgba8>& clean, const auto& pixel_at) {
  std::int64_t squares = 0;
  double count = 0;
  for (std::size_t i = 0; i < clean.size(); ++i) {
    if (clean[i].a == 0) continue;
    const Rgba8 pixel = pixel_at(i);
    const Vec3<int> error{pixel.r - clean[i].r, pixel.g - clean[i].g, pixel.b - clean[i].b};
    squares += dot(error, error);
    ++count;
  }
  return 10 * std::log10(255.0 * 255.0 * 3 * count / static_cast<double>(squares));
}

enum class TestKind : std::uint8_t { kOpaque, kTransparent, kDeep };

/// Diagonal stripes of: the built-in picture, that with noise, and black or white at random. Unless it is opaque, other
/// stripes cross those: opaque, clear, and of random alpha.
Picture test_picture(Size size, TestKind kind) {
  constexpr int kStripeWidth = 13;
  constexpr int kAlphaStripeWidth = 9;
  Picture picture = built_in_picture(size);
  picture.has_alpha = kind != TestKind::kOpaque;
  picture.is_deep = kind == TestKind::kDeep;
  Random random(size.area());
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    const auto [x, y] = position_of(i, size.width);
    const int stripe = (x + (y / 2)) / kStripeWidth % 3;
    const int extreme = static_cast<int>(random.below(2)) * 255;
    Rgba8& pixel = picture.pixels[i];
    for (std::uint8_t* level : {&pixel.r, &pixel.g, &pixel.b}) {
      const int noise = stripe == 0 ? static_cast<int>(random.below(81)) - 40 : 0;
      *level = static_cast<std::uint8_t>(stripe == 2 ? extreme : std::clamp(*level + noise, 0, 255));
    }
    const std::array<std::uint8_t, 3> alphas{static_cast<std::uint8_t>(random.below(255)), 0, kOpaque};
    if (picture.has_alpha) pixel.a = alphas.at((y + (x / 3)) / kAlphaStripeWidth % 3);
    const auto deepened = [&](int level) {
      return static_cast<std::uint16_t>((std::uint64_t{257} * level) + (level % 255 == 0 ? 0 : random.below(257)));
    };
    if (picture.is_deep)
      picture.deep_pixels.push_back({deepened(pixel.r), deepened(pixel.g), deepened(pixel.b), deepened(pixel.a)});
  }
  round_deep_pixels(picture);
  return picture;
}

}  // namespace

DemoInfo filter_info(const char* name, const char* summary, const char* about, std::unique_ptr<Demo> (*make)()) {
  DemoInfo info{.name = name,
                .summary = summary,
                .about = about,
                .opens = "an image",
                .formats = picture_extensions(),
                .best_frames = 60,  // for the plot of frame times
                .best_frames_on_cpu = 1,
                .make = make,
                .extensions = picture_extensions()};
  info.extensions.insert(info.extensions.end(), {".gif", ".tga"});
  return info;
}

template <typename Pixel>
void FilterDemo<Pixel>::declare_noise(Parameters& parameters, double for_built_in_picture) {
  parameters.add("add-noise", noise_, {0, 1}, "Standard deviation of noise to add first; by default none for a file")
      .default_from([this, for_built_in_picture] { return is_from_file_ ? 0.0 : for_built_in_picture; });
}

template <typename Pixel>
void FilterDemo<Pixel>::load(const std::filesystem::path& file) {
  show(read_picture(file));
  if (picture().has_more_frames) say_once(about_file(file, "has several frames or pages; only the first is used"));
}

template <typename Pixel>
FileCost FilterDemo<Pixel>::cost_of(const std::filesystem::path& file) const {
  constexpr double kCopySecondsAPixel = 1e-9;
  const Picture header = read_picture(file, Extent::kHeader);
  const bool may_be_general = header.is_deep || header.has_alpha;
  const auto pixels = static_cast<double>(header.size.area());
  return {.cpu_seconds = 1e-9 * pixels * (may_be_general ? 40 + (2 * nanoseconds_a_pixel()) : nanoseconds_a_pixel()),
          .gpu_seconds = pixels * kCopySecondsAPixel * (may_be_general ? 3 : 1),
          .bytes = header.size.area() * (may_be_general ? 80 : 32)};
}

template <typename Pixel>
void FilterDemo<Pixel>::show(Picture picture) {
  picture_ = std::move(picture);
  is_from_file_ = true;
  filtering_.reset();
}

template <typename Pixel>
const Picture& FilterDemo<Pixel>::picture() {
  if (!picture_) picture_ = built_in_picture(kLandscapeSize);
  return *picture_;
}

template <typename Pixel>
void FilterDemo<Pixel>::prepare(const Frame& frame) {
  if (!filtering_) filtering_ = FilteringOf<Pixel>::make(frame.device, picture());
  FilterSpec<Pixel> wanted = spec(frame);
  needs_whole_image_ = wanted.needs_whole_image;
  if (filtering_->configure(std::move(wanted), frame.kernel, noise_, frame.seed)) is_quality_stale_ = true;
}

/// A finished image is filtered repeatedly, so that there is a kernel to watch and time.
template <typename Pixel>
void FilterDemo<Pixel>::step(const Frame& frame, Canvas& canvas) {
  filtering_->show(canvas);
  work_ = {0, "pixels"};
  const auto is_finished = [&] { return filtering_->finished_rows() == picture().size.height; };
  if (is_finished() && frame.paused) return;
  work_.amount =
      frame.run_in_pieces([&](double pixels) { return filtering_->advance(pixels); },
                          is_finished() && needs_whole_image_ ? WorkPriority::kOptional : WorkPriority::kNormal);
  work_.is_partial = !is_finished();
}

template <typename Pixel>
Readouts FilterDemo<Pixel>::report(const Frame& /*frame*/, const Canvas& canvas, double /*rate*/) {
  const Size size = picture().size;
  if (noise_ == 0) quality_.clear();
  if (noise_ > 0 && filtering_ && filtering_->finished_rows() == size.height &&
      std::exchange(is_quality_stale_, false)) {
    const HostCopy noisy = filtering_->input_on_host();
    const auto before = [image = noisy.view()](std::size_t i) {
      const auto [x, y] = position_of(i, image.width);
      return rounded_to_8_bits(image.at(x, y), image.white);
    };
    const auto after = [pixels = canvas.read<Rgba8>(LayerKind::kImage)](std::size_t i) { return pixels[i]; };
    quality_ = {{"psnr_noisy_db", "PSNR before", psnr_of(picture().pixels, before), "dB"},
                {"psnr_db", "PSNR after", psnr_of(picture().pixels, after), "dB"}};
  }
  Readouts readouts{{"width", "Width", static_cast<double>(size.width)},
                    {"height", "Height", static_cast<double>(size.height)},
                    {"bit_depth", picture().is_deep ? "Bits a channel" : "", std::int64_t{picture().is_deep ? 16 : 8}}};
  readouts.insert(readouts.end(), quality_.begin(), quality_.end());
  return readouts;
}

template <typename Pixel>
Data FilterDemo<Pixel>::results(const Canvas& canvas, std::string_view /*extension*/) {
  const Picture& input = picture();
  if (input.has_metadata)
    say_once("EXIF and XMP metadata are not copied, since they can hold a location; the color profile is");
  Picture result{.size = input.size,
                 .is_grey = input.is_grey,
                 .has_alpha = input.has_alpha,
                 .is_deep = input.is_deep,
                 .profile = input.profile};
  filtering_->read(canvas, result);
  return result;
}

template <typename Pixel>
void FilterDemo<Pixel>::verify(const Frame& /*frame*/, const Canvas& canvas, Checks& checks) {
  if (filtering_ && filtering_->finished_rows() > 0) filtering_->check(canvas, checks);
}

template <typename Pixel>
std::unique_ptr<Workload> FilterDemo<Pixel>::workload(const Frame& frame) {
  if (!needs_general_filter(picture())) return filter_workload(frame, spec(frame), picture(), noise_);
  return filter_workload(frame, spec(frame).general(picture().is_deep ? kWhite16 : kWhite8), picture(), noise_);
}

template <typename Pixel>
void FilterDemo<Pixel>::try_sizes(Trials& trials, const std::vector<Setting>& settings,
                                  const std::vector<Size>& sizes) {
  std::string described;
  for (const auto& [parameter, value] : settings) described += fmt::format("{} {}, ", parameter, value);
  const auto run = [&](Size size, TestKind kind, const char* suffix) {
    const std::string name = fmt::format("{}{}x{}{}", described, size.width, size.height, suffix);
    show(test_picture(size, kind));
    trials.run(name, settings);
    if (needs_whole_image_ || size != sizes.back()) return;
    trials.name_checks(name + " in bands");
    filtering_->check_in_bands(trials.checks());
  };
  for (const Size size : sizes) run(size, TestKind::kOpaque, "");
  run(sizes.back(), TestKind::kTransparent, " with alpha");
  if constexpr (std::is_same_v<Pixel, Rgba8>) {
    const Frame& frame = trials.frame();
    trials.name_checks(described + "the fast form");
    if (const FilterSpec<Rgba8> fast = spec(frame); !fast.needs_opaque_input)
      check_fast_alpha(fast, frame.kernel, {frame.device, picture()}, trials.checks());
  }
  run(sizes.back(), TestKind::kDeep, " of 16 bits");
}

template class FilterDemo<Grey8>;
template class FilterDemo<Rgba8>;

}  // namespace kernelscope
