#include "app/demos/compute/job_demo.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "app/core/console.h"
#include "app/core/sketcher.h"

namespace kernelscope {
namespace {

constexpr double kFramesInSecond = 60;
constexpr double kMaxEffortInFrame = 2e9;
constexpr double kLongestWindowStepMs = 25;
constexpr double kMaxFrames = 1e6;

}  // namespace

void JobDemo::declare(Parameters& parameters) {
  parameters_ = &parameters;
  declare_job(parameters);
  parameters.add("pace", pace_, {0, 60}, "The fewest seconds that a window or a video takes over it; 0 is flat out");
}

int JobDemo::frames() const {
  return static_cast<int>(
      std::clamp(std::ceil(std::max(pace_ * kFramesInSecond, size().effort() / kMaxEffortInFrame)), 1.0, kMaxFrames));
}

void JobDemo::prepare(const Frame& frame) {
  if (!is_started_ || is_stale(frame)) begin(frame);
  if (frame.is_seen && prepare_picture(frame)) drawn_with_.reset();
}

void JobDemo::begin(const Frame& frame) {
  is_started_ = is_timing_ = false;
  start(frame);
  is_started_ = true;
  frames_done_ = 0;
  share_due_ = amount_ = milliseconds_ = rate_ = 0;
  last_time_ = frame.time;
  drawn_with_.reset();
  timer_ = std::make_unique<Timer>(frame.device);
}

double JobDemo::share_due(const Frame& frame) {
  const double seconds = frame.time - std::exchange(last_time_, frame.time);
  if (frame.paused) return 0;
  if (!frame.is_paced()) return std::min(++frames_done_ / static_cast<double>(frames()), 1.0);
  share_due_ = pace_ > 0 ? std::min(share_due_ + (seconds / pace_), 1.0) : 1;
  return share_due_;
}

void JobDemo::collect_time() {
  if (std::exchange(is_timing_, false)) milliseconds_ += timer_->milliseconds();
}

void JobDemo::step(const Frame& frame, Canvas& canvas) {
  collect_time();
  amount_in_step_ = 0;
  if (const double due = share_due(frame); share_done() < due) {
    timer_->start();
    // The work budget is based on the last frame, but a job's next stage may be far slower, so the clock is checked
    // too.
    Timer clock(Device::cpu());
    clock.start();
    do {
      const double wanted = std::min((due - share_done()) * size().amount, frame.allowance - amount_in_step_);
      amount_in_step_ += advance(frame, wanted);
      clock.stop();
      if (frame.is_paced() && clock.milliseconds() > kLongestWindowStepMs) break;
    } while (share_done() < due && amount_in_step_ < frame.allowance);
    timer_->stop();
    is_timing_ = true;
    amount_ += amount_in_step_;
    drawn_with_.reset();
  }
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
  collect_time();
  rate_ = milliseconds_ > 0 ? 1000 * amount_ / milliseconds_ : 0;
  Readouts all = readouts(rate_);
  all.insert(all.begin(), {"percent_done", "Done", std::floor(100 * share_done()), "%"});
  return all;
}

Data JobDemo::results(const Canvas& /*canvas*/, std::string_view /*extension*/) {
  if (share_done() < 1)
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
  settings.emplace_back("pace", to_text(kFrames / kFramesInSecond));
  trials.run(name, settings, kFrames);
}

}  // namespace kernelscope
