#include "app/demos/filters/workload.h"

#include "app/core/canvas.h"
#include "app/core/rotating_buffers.h"
#include "app/demos/filters/checks.h"
#include "app/demos/filters/npp.h"
#include "app/demos/filters/sweep.h"

namespace kernelscope {

template <typename Pixel>
std::unique_ptr<Workload> filter_workload(const Frame& frame, const FilterSpec<Pixel>& spec, const Picture& picture,
                                          double noise, CopyOf copied) {
  const Device device = frame.device;
  const Size size = picture.size;
  const std::size_t area = padded_area<Pixel>(size);
  const auto input = std::make_shared<FilterInput<Pixel>>(device, picture);
  // Each array holds an input image followed by an output image.
  const auto images = std::make_shared<RotatingBuffers<Pixel>>(device, 2 * area);
  const auto sweep = std::make_shared<Sweep<Pixel>>();
  input->set_noise(noise, frame.seed);
  const auto next_job = [=](Kernel kernel) {
    Pixel* in = images->next();
    FilterJob<Pixel> job = input->job(kernel, {in + area, size.width, size.height});
    job.in.pixels = in;
    return job;
  };
  const auto fill_inputs = [=] { images->fill({input->pixels().pixels, area}); };
  fill_inputs();
  // Inputs and outputs lie in the same arrays, so poisoning the outputs overwrites the inputs too.
  const auto poison = [=] {
    images->fill_with_byte(kPixelPoison);
    fill_inputs();
  };
  const auto check = [=](Kernel kernel, Checks& checks) {
    std::vector<Pixel> result(area);
    copy_bytes(device, result.data(), images->latest() + area, area * sizeof(Pixel));
    check_filter<Pixel>(spec, kernel, *input, without_padding(std::move(result), size), checks);
  };
  const std::size_t copied_bytes =
      copied == CopyOf::kInput ? area * sizeof(Pixel) : padded_area<Rgba8>(size) * sizeof(Rgba8);
  const auto copies =
      std::make_shared<RotatingBuffers<std::byte>>(device, copied == CopyOf::kInput ? 1 : 2 * copied_bytes);
  const auto copy = [=] {
    auto* from = copied == CopyOf::kInput ? reinterpret_cast<std::byte*>(images->next()) : copies->next();
    copy_bytes(device, from + copied_bytes, from, copied_bytes);
  };
  std::vector<Baseline> baselines{{"copy", copy}};
  if (spec.npp && spec.passes == 1 && device.is_gpu() && has_npp())
    baselines.push_back({"npp", [=] { spec.npp(next_job(Kernel::kTuned)); }});
  const double pixels = static_cast<double>(size.area()) * spec.passes;
  return workload_of({.work = {pixels, "pixels"},
                      .run = [=](Kernel kernel) { sweep->advance(spec, next_job(kernel)); },
                      .poison = poison,
                      .check = check,
                      .demand = [=] { return Demand{2 * pixels * sizeof(Pixel), pixels * spec.instructions}; },
                      .baselines = [=] { return baselines; }});
}

template <typename Pixel>
Case filter_case(std::string name, const Frame& frame, const FilterSpec<Pixel>& spec, Size size, CopyOf copied) {
  return {std::move(name), [=] { return filter_workload(frame, spec, built_in_picture(size), kUsualNoise, copied); }};
}

Case scaled_case(const std::string& name, const Frame& frame, const FilterSpec<Rgba8>& spec, int side_on_cpu) {
  if (frame.device.is_gpu()) return filter_case(name, frame, spec, kBenchmarkSize);
  const std::string side = side_on_cpu == 1024 ? "1k" : std::to_string(side_on_cpu);
  return filter_case(name + "-" + side, frame, spec, {side_on_cpu, side_on_cpu});
}

template std::unique_ptr<Workload> filter_workload(const Frame&, const FilterSpec<Grey8>&, const Picture&, double,
                                                   CopyOf);
template std::unique_ptr<Workload> filter_workload(const Frame&, const FilterSpec<Rgba8>&, const Picture&, double,
                                                   CopyOf);
template std::unique_ptr<Workload> filter_workload(const Frame&, const FilterSpec<Rgba16>&, const Picture&, double,
                                                   CopyOf);
template Case filter_case(std::string, const Frame&, const FilterSpec<Grey8>&, Size, CopyOf);
template Case filter_case(std::string, const Frame&, const FilterSpec<Rgba8>&, Size, CopyOf);

}  // namespace kernelscope
