#include "app/demos/compute/job_demo.h"

#include <cmath>

#include "app/core/progressive_image.h"

namespace kernelscope {

void JobDemo::declare_pace(Parameters& parameters) {
  parameters_ = &parameters;
  job_parameter_count_ = parameters.all().size();
  parameters.add("pace", pace_, {0, 60}, "The fewest seconds that a window or a video takes over it; 0 is flat out");
}

std::vector<Value> JobDemo::values_of_first(std::size_t count) const {
  std::vector<Value> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = parameters_->all()[i].value();
  return values;
}

void JobDemo::prepare(const Frame& frame) {
  if (std::pair wanted(frame.kernel, values_of_first(job_parameter_count_)); started_ != wanted) {
    started_.reset();  // it stays so if start() throws
    start(frame);
    started_ = std::move(wanted);
    schedule_ = JobSchedule(frame);
    drawn_with_.reset();
  }
  while (frame.is_seen && prepare_picture()) {
    drawn_with_.reset();
    if (frame.is_interactive()) break;  // a window shows each piece as it comes
  }
}

void JobDemo::step(const Frame& frame, Canvas& canvas) {
  const JobSchedule::Job job{size(), pace_, [this] { return fraction_done(); },
                             [&](double wanted, double limit) { return advance(frame.kernel, wanted, limit); }};
  if (schedule_.step(frame, job)) drawn_with_.reset();
  if (!frame.is_seen) return;

  const ImageView<Rgba8> image = home_camera() ? canvas.image(frame.size) : canvas.framed_image(frame.size, frame.size);
  std::vector<Value> settings = values_of_first(parameters_->all().size());
  if (drawn_with_ == settings && !canvas.is_new(LayerKind::kImage)) return;
  const Placement place = home_camera() ? Placement{} : frame.framing.place(frame.size, frame.size);
  overlay_.begin(frame.size);
  draw(frame,
       {place.left, place.top, place.scale * static_cast<float>(image.width),
        place.scale * static_cast<float>(image.height)},
       image, overlay_);
  overlay_.stamp(frame.device, image);
  drawn_with_ = std::move(settings);
}

Work JobDemo::work() const {
  return {.amount = schedule_.amount_in_step(),
          .unit = size().unit,
          .own_rate = schedule_.rate(),
          .is_partial = !started_ || fraction_done() < 1};
}

Readouts JobDemo::report(const Frame& /*frame*/, const Canvas& /*canvas*/, double /*rate*/) {
  if (!started_) return {};
  Readouts all = readouts(schedule_.measure_rate());
  all.insert(all.begin(), {"percent_done", "Done", std::floor(100 * fraction_done()), "%"});
  return all;
}

void JobDemo::check_chart(const Canvas& canvas, Checks& checks) {
  if (!checks.results().empty()) check_painted(canvas, checks);
}

void JobDemo::run_whole(Trials& trials, const std::string& name, std::vector<Setting> settings) {
  constexpr int kFrames = 3;
  settings.emplace_back("pace", to_text(kFrames / 60.0));
  trials.run(name, settings, kFrames);
}

}  // namespace kernelscope
