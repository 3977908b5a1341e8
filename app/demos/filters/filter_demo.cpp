#include "app/demos/filters/filter_demo.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "app/demos/filters/checks.h"
#include "app/demos/filters/workload.h"
#include "app/io/picture_file.h"
#include "kernels/picture/landscape.h"
#include "kernels/runtime/random.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {
namespace {

/// Over red, green and blue.
double psnr_of(const std::vector<Rgba8>& pixels, const std::vector<Rgba8>& clean) {
  std::int64_t squares = 0;
  for (std::size_t i = 0; i < clean.size(); ++i) {
    const Vec3<int> error{pixels[i].r - clean[i].r, pixels[i].g - clean[i].g, pixels[i].b - clean[i].b};
    squares += dot(error, error);
  }
  return 10 * std::log10(255.0 * 255.0 * 3 * static_cast<double>(clean.size()) / static_cast<double>(squares));
}

/// Random alpha, and diagonal stripes of: the built-in picture, that with noise, and black or white at random.
Picture test_picture(Size size) {
  constexpr int kStripeWidth = 13;
  Picture picture = built_in_picture(size);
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
    pixel.a = static_cast<std::uint8_t>(random.bits());
  }
  picture.has_alpha = true;
  return picture;
}

}  // namespace

template <typename Pixel>
void FilterDemo<Pixel>::declare_noise(Parameters& parameters, double for_built_in_picture) {
  parameters.add("add-noise", noise_, {0, 1}, "Standard deviation of noise to add first; by default none for a file")
      .default_from([this, for_built_in_picture] { return is_from_file_ ? 0.0 : for_built_in_picture; });
}

template <typename Pixel>
void FilterDemo<Pixel>::load(const std::filesystem::path& file) {
  show(read_picture(file));
}

template <typename Pixel>
void FilterDemo<Pixel>::show(Picture picture) {
  picture_ = std::move(picture);
  is_from_file_ = true;
  input_.reset();
}

template <typename Pixel>
const Picture& FilterDemo<Pixel>::picture() {
  if (!picture_) picture_ = built_in_picture(kLandscapeSize);
  return *picture_;
}

template <typename Pixel>
void FilterDemo<Pixel>::prepare(const Frame& frame) {
  if (!input_ || input_->noise() != noise_) {
    if (!input_) input_ = std::make_unique<FilterInput<Pixel>>(frame.device, picture());
    input_->set_noise(noise_, frame.seed);
    is_input_new_ = true;
  }
  Recipe<Pixel> wanted = recipe(frame);
  if (is_input_new_ || wanted.settings != recipe_.settings || frame.kernel != kernel_) {
    kernel_ = frame.kernel;
    recipe_ = std::move(wanted);
    sweep_.restart();
    is_quality_stale_ = true;
  }
}

/// A finished image is filtered again and again, so that there is a kernel to watch and time; but seldom, if that
/// cannot be split and would make the window lag.
template <typename Pixel>
bool FilterDemo<Pixel>::rests(const Frame& frame) {
  constexpr double kBearableOverrun = 1.5;
  constexpr int kLongestRest = 120;
  const double effort = static_cast<double>(picture().size.area()) * work_.cost;
  const bool would_lag =
      recipe_.needs_whole_image && frame.allowance > 0 && effort > kBearableOverrun * frame.allowance;
  return frame.paused || (would_lag && ++frames_at_rest_ < kLongestRest);
}

template <typename Pixel>
void FilterDemo<Pixel>::step(const Frame& frame, Canvas& canvas) {
  const ImageView<const Pixel> in = input_->pixels();
  canvas.original(input_->colour().read_only(), std::exchange(is_input_new_, false));
  const ImageView<Pixel> out = canvas.image<Pixel>(in.size());
  if (canvas.is_new(LayerKind::kImage)) sweep_.restart();
  work_ = {0, "pixels", frame.kernel == Kernel::kTuned ? recipe_.tuned_cost : recipe_.simple_cost};
  if (sweep_.finished_rows() == in.height && rests(frame)) return;
  frames_at_rest_ = 0;
  work_.amount = sweep_.advance(recipe_, {frame.device, frame.kernel, in, out}, frame.allowance / work_.cost);
}

template <typename Pixel>
Readouts FilterDemo<Pixel>::report(const Frame& /*frame*/, const Canvas& canvas, double /*rate*/) {
  const Size size = picture().size;
  if (noise_ == 0) quality_.clear();
  if constexpr (std::is_same_v<Pixel, Rgba8>) {
    if (noise_ > 0 && sweep_.finished_rows() == size.height && std::exchange(is_quality_stale_, false)) {
      quality_ = {{"psnr_noisy_db", "PSNR before", psnr_of(input_->colour().download(), picture().pixels), "dB"},
                  {"psnr_db", "PSNR after", psnr_of(canvas.read<Rgba8>(LayerKind::kImage), picture().pixels), "dB"}};
    }
  }
  Readouts readouts{{"width", "Width", static_cast<double>(size.width)},
                    {"height", "Height", static_cast<double>(size.height)}};
  readouts.insert(readouts.end(), quality_.begin(), quality_.end());
  return readouts;
}

template <typename Pixel>
Data FilterDemo<Pixel>::results(const Canvas& canvas, std::string_view /*extension*/) {
  Picture result = picture();
  const std::vector<Pixel> pixels = canvas.read<Pixel>(LayerKind::kImage);
  if constexpr (std::is_same_v<Pixel, Grey8>) {
    for (std::size_t i = 0; i < pixels.size(); ++i)
      result.pixels[i] = {pixels[i], pixels[i], pixels[i], result.pixels[i].a};
    result.is_grey = true;
  } else {
    result.pixels = pixels;
  }
  return result;
}

template <typename Pixel>
void FilterDemo<Pixel>::verify(const Frame& /*frame*/, const Canvas& canvas, Checks& checks) {
  if (!input_ || sweep_.finished_rows() == 0) return;
  const std::vector<Pixel> shown = canvas.read<Pixel>(LayerKind::kImage);
  const Size finished{picture().size.width, sweep_.finished_rows()};
  check_filter<Pixel>(recipe_, kernel_, *input_, std::span(shown).first(finished.area()), checks);
}

template <typename Pixel>
std::unique_ptr<Workload> FilterDemo<Pixel>::workload(const Frame& frame) {
  return filter_workload(frame, recipe(frame), picture(), noise_);
}

template <typename Pixel>
void FilterDemo<Pixel>::try_sizes(Trials& trials, const std::vector<Setting>& settings,
                                  const std::vector<Size>& sizes) {
  std::string name;
  for (const auto& [parameter, value] : settings) name += fmt::format("{} {}, ", parameter, value);
  for (const Size size : sizes) {
    show(test_picture(size));
    trials.run(fmt::format("{}{}x{}", name, size.width, size.height), settings);
  }

  if (recipe_.needs_whole_image) return;
  const Frame& frame = trials.frame();
  Image<Pixel> out(frame.device, sizes.back());
  out.buffer().fill_with_byte(kPixelPoison);
  for (Sweep<Pixel> bands; bands.finished_rows() < sizes.back().height;) {
    bands.advance(recipe_, {frame.device, frame.kernel, input_->pixels(), out.view()}, 0);
  }
  trials.name_checks(name + "in bands");
  check_filter<Pixel>(recipe_, kernel_, *input_, out.download(), trials.checks());
}

template class FilterDemo<Grey8>;
template class FilterDemo<Rgba8>;

}  // namespace kernelscope
