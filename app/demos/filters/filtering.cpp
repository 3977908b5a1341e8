#include "app/demos/filters/filtering.h"

#include <utility>

#include "app/demos/filters/checks.h"
#include "app/demos/filters/sweep.h"
#include "app/io/image/samples.h"

namespace kernelscope {
namespace {

/// The kernels read and write `Pixel`: either `Fast` or Rgba16. The fast ones write straight into the canvas. The
/// general ones write an image of their own, which is rounded for the screen.
template <typename Fast, typename Pixel>
class FilteringAs final : public FilteringOf<Fast> {
 public:
  FilteringAs(Device device, const Picture& picture) : input_(device, picture) {
    if constexpr (kIsGeneral) {
      result_ = {device, picture.size};
      result_.buffer().fill_with_byte(0);
      out_ = result_.view();
    }
  }

  bool configure(FilterSpec<Fast> spec, Kernel kernel, double noise, std::uint64_t seed) override {
    if (noise != input_.noise()) {
      input_.set_noise(noise, seed);
      is_input_new_ = true;
    }
    if (!is_input_new_ && spec.settings == spec_.settings && kernel == kernel_) return false;
    kernel_ = kernel;
    if constexpr (kIsGeneral) {
      spec_ = spec.general(input_.white());
    } else {
      spec_ = std::move(spec);
    }
    restart();
    return true;
  }

  [[nodiscard]] bool is_general() const override { return kIsGeneral; }
  void restart() override { sweep_.restart(); }

  void show(Canvas& canvas) override {
    const Size size = input_.pixels().size();
    const bool has_changed = std::exchange(is_input_new_, false);
    if constexpr (kIsGeneral) {
      if (has_changed && canvas.storage().is_drawn()) {
        original_ = {input_.device(), size};
        round_to_8_bits(input_.device(), input_.pixels(), input_.white(), original_.view());
      }
      canvas.original(original_.read_only(), has_changed);
      shown_ = canvas.image(size);
    } else {
      canvas.original(input_.color().read_only(), has_changed);
      out_ = canvas.image<Pixel>(size);
    }
    if (canvas.is_new(LayerKind::kImage)) restart();
  }

  WorkPiece advance(double pixels) override {
    FilterSpec<Pixel> spec = spec_;
    if constexpr (kIsGeneral) {
      spec.apply = [this](const FilterJob<Rgba16>& job) {
        spec_.apply(job);
        if (job.out.pixels != out_.pixels) return;  // not the last pass
        round_to_8_bits(job.device, {out_.row(job.first_row), out_.width, job.rows()}, job.white,
                        {shown_.row(job.first_row), out_.width, job.rows()});
      };
    }
    const double done = sweep_.advance(spec, input_.job(kernel_, out_), pixels);
    return {done, sweep_.is_at_start()};
  }

  [[nodiscard]] int finished_rows() const override { return sweep_.finished_rows(); }

  void read(const Canvas& canvas, Picture& result) const override {
    result.is_grey = result.is_grey || std::is_same_v<Fast, Grey8>;
    if constexpr (FilterInput<Pixel>::kIsGrey) {
      reserve_pixels(result);
      for (const Grey8 grey : canvas.read<Grey8>(LayerKind::kImage))
        result.pixels.push_back({grey, grey, grey, kOpaque});
    } else {
      result.pixels = canvas.read<Rgba8>(LayerKind::kImage);
      if (result.is_deep) result.deep_pixels = result_.download();
    }
  }

  [[nodiscard]] HostCopy input_on_host() const override { return input_.on_host(); }

  void check(const Canvas& canvas, Checks& checks) const override {
    const std::size_t finished = Size{out_.width, finished_rows()}.area();
    if constexpr (kIsGeneral) {
      const std::vector<Rgba16> result = result_.download();
      check_filter<Pixel>(spec_, kernel_, input_, std::span(result).first(finished), checks);
      const std::vector<Rgba8> shown = canvas.read<Rgba8>(LayerKind::kImage);
      const double scale = 255.0 / input_.white();
      Comparison rounding;
      for (const std::size_t i : checks.pick(finished, 100'000)) {
        rounding.begin_element(i);
        for (const auto& [got, wanted] : {std::pair(shown[i].r, result[i].r),
                                          {shown[i].g, result[i].g},
                                          {shown[i].b, result[i].b},
                                          {shown[i].a, result[i].a}})
          rounding.add(got, scale * wanted);
      }
      checks.compare("rounded for the screen", std::move(rounding), 0.5);
    } else {
      const std::vector<Pixel> shown = canvas.read<Pixel>(LayerKind::kImage);
      check_filter<Pixel>(spec_, kernel_, input_, std::span(shown).first(finished), checks);
    }
  }

  void check_in_bands(Checks& checks) const override {
    Image<Pixel> out(input_.device(), input_.pixels().size());
    out.buffer().fill_with_byte(kPixelPoison);
    for (Sweep<Pixel> bands; bands.finished_rows() < out.size().height;)
      bands.advance(spec_, input_.job(kernel_, out.view()), 0);
    check_filter<Pixel>(spec_, kernel_, input_, out.download(), checks);
  }

 private:
  static constexpr bool kIsGeneral = FilterInput<Pixel>::kIsGeneral;

  FilterInput<Pixel> input_;
  bool is_input_new_ = true;
  FilterSpec<Pixel> spec_;
  Kernel kernel_ = Kernel::kTuned;  // of the sweep; the two may round differently
  Sweep<Pixel> sweep_;
  ImageView<Pixel> out_;
  // For the general form only.
  Image<Rgba16> result_;
  Image<Rgba8> original_;
  ImageView<Rgba8> shown_;
};

}  // namespace

bool needs_general_filter(const Picture& picture) { return picture.is_deep || has_transparency(picture); }

template <typename Pixel>
std::unique_ptr<FilteringOf<Pixel>> FilteringOf<Pixel>::make(Device device, const Picture& picture) {
  if (needs_general_filter(picture)) return std::make_unique<FilteringAs<Pixel, Rgba16>>(device, picture);
  return std::make_unique<FilteringAs<Pixel, Pixel>>(device, picture);
}

template class FilteringOf<Grey8>;
template class FilteringOf<Rgba8>;

}  // namespace kernelscope
