#include "kernels/denoise/denoise.h"

#include "app/demos/filters/filter_demo.h"
#include "app/demos/filters/filters.h"
#include "app/demos/filters/workload.h"

namespace kernelscope {
namespace {

using Method = Denoising::Method;

constexpr std::array kMethodNames{"knn", "nlm", "nlm-fast"};

constexpr std::array kInstructionsInTap{10.0, 20.0, 3.0};

double usual_strength(Method method) { return method == Method::kKnn ? 0.32 : 1.45; }

FilterSpec<Rgba8> spec_for(Denoising denoising) {
  const double comparisons = denoising.method == Method::kKnn ? 49 : 49 * 49;
  return {.settings = {static_cast<double>(denoising.method), denoising.strength, denoising.blend},
          .apply = [denoising](const FilterJob<Rgba8>& job) { denoise(job, denoising); },
          .reference = pixel_by_pixel(reference_denoised, denoising),
          .tolerance = 0.75,  // half a level of it is rounding
          .pixels_read = 2 * comparisons,
          .instructions = 49 * kInstructionsInTap.at(static_cast<std::size_t>(denoising.method)),
          .apply_general = [denoising](const FilterJob<Rgba16>& job) { denoise(job, denoising); },
          .general_error = 1};  // a weight is within 1e-5, and the sums are floats
}

class DenoiseDemo final : public FilterDemo<Rgba8> {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("method", denoising_.method, {kMethodNames.begin(), kMethodNames.end()},
                   "knn compares pixels, nlm patches, and nlm-fast patches once for each 8x8 tile");
    parameters.add("strength", denoising_.strength, {0.02, 10}, "How unlike a neighbour may be and still count")
        .logarithmic()
        .default_from([this] { return usual_strength(denoising_.method); });
    parameters.add("blend", denoising_.blend, {0, 1},
                   "How much of the original pixel is kept in smooth areas; edges keep 1 minus this");
    declare_noise(parameters, kUsualNoise);
  }

  void autotest(Trials& trials) override {
    for (const char* method : kMethodNames) {
      try_sizes(trials, {{"method", method}}, {{1, 1}, {2, 37}, {37, 2}, {27, 33}, {83, 43}});
      try_sizes(trials, {{"method", method}, {"strength", "0.02"}, {"blend", "0"}}, {{29, 11}});
      try_sizes(trials, {{"method", method}, {"strength", "10"}, {"blend", "1"}, {"add-noise", "0.3"}}, {{33, 9}});
      try_sizes(trials, {{"method", method}, {"strength", "10"}, {"blend", "0"}}, {{31, 9}});
    }
  }

  std::vector<Case> cases(const Frame& frame) override {
    std::vector<Case> all;
    for (const Method method : {Method::kKnn, Method::kNlm, Method::kNlmFast}) {
      const std::string name = std::string("denoise/") + kMethodNames.at(static_cast<int>(method));
      all.push_back(scaled_case(name, frame, spec_for(Denoising{method, usual_strength(method)}), 256));
    }
    return all;
  }

 private:
  FilterSpec<Rgba8> spec(const Frame& /*frame*/) override { return spec_for(denoising_); }
  [[nodiscard]] double nanoseconds_a_pixel() const override { return denoising_.method == Method::kNlm ? 90 : 60; }

  Denoising denoising_;
};

}  // namespace

DemoInfo denoise_demo() {
  return filter_info<DenoiseDemo>(
      "denoise", "Takes the noise out of an image and keeps its edges",
      "Each pixel becomes a mean of its 7x7 window, weighted by how alike the neighbours look. Non-local "
      "means compares whole patches: 2,401 comparisons a pixel in the simple kernel. The tuned kernel "
      "shares them between pixels as a running sum. Arithmetic bounds it, not memory.");
}

}  // namespace kernelscope
