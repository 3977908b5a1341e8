#include "app/demos/compute/job_demo.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "app/core/console.h"
#include "app/core/progressive_image.h"

namespace kernelscope {

void JobDemo::declare(Parameters& parameters) {
  parameters_ = &parameters;
  declare_job(parameters);
  parameters.add("pace", pace_, {0, 60}, "The fewest seconds that a window or a video takes over it; 0 is flat out");
}

void JobDemo::prepare(const Frame& frame) {
  if (!is_started_ || is_stale(frame)) {
    is_started_ = false;  // it stays so if start() throws
    start(frame);
    is_started_ = true;
    pacer_ = JobPacer(frame);
    drawn_with_.reset();
  }
  if (frame.is_seen && JobPacer::spread(frame, [this] { return prepare_picture(); })) drawn_with_.reset();
}

void JobDemo::step(const Frame& frame, Canvas& canvas) {
  const JobPacer::Job job{size(), pace_, [this] { return fraction_done(); },
                          [&](double amount) { return advance(frame, amount); }};
  if (pacer_.step(frame, job)) drawn_with_.reset();
  if (!frame.is_seen) return;

  const ImageView<Rgba8> image = home_camera() ? canvas.image(frame.size) : canvas.framed_image(frame.size, frame.size);
  std::vector<Value> settings;
  for (const Parameter& parameter : parameters_->all()) settings.push_back(parameter.value());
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

Readouts JobDemo::report(const Frame& /*frame*/, const Canvas& /*canvas*/, double /*rate*/) {
  if (!is_started_) return {};
  Readouts all = readouts(pacer_.measure_rate());
  all.insert(all.begin(), {"percent_done", "Done", std::floor(100 * fraction_done()), "%"});
  return all;
}

Data JobDemo::results(const Canvas& /*canvas*/, std::string_view /*extension*/) {
  if (fraction_done() < 1)
    say(fmt::format("this is the state part of the way; the whole job takes --frames={}", frames()));
  return outcome();
}

void JobDemo::verify(const Frame& /*frame*/, const Canvas& canvas, Checks& checks) {
  if (!is_started_) return;
  check(checks);
  if (!checks.results().empty()) check_painted(canvas, checks);
}

void JobDemo::run_whole(Trials& trials, const std::string& name, std::vector<Setting> settings) {
  constexpr int kFrames = 3;
  settings.emplace_back("pace", to_text(kFrames / 60.0));
  trials.run(name, settings, kFrames);
}

}  // namespace kernelscope
