// A demo that does one job from start to end, slowed down so that it can be watched, and draws it as a chart.
#pragma once

#include <optional>
#include <vector>

#include "app/core/demo.h"
#include "app/core/job_pacer.h"
#include "app/paint/overlay.h"

namespace kernelscope {

class JobDemo : public Demo {
 public:
  void declare(Parameters& parameters) final;
  void restart() final { is_started_ = false; }
  void prepare(const Frame& frame) final;
  void step(const Frame& frame, Canvas& canvas) final;
  [[nodiscard]] std::optional<int> length() const final { return frames(); }
  [[nodiscard]] Work work() const final {
    return {pacer_.amount_in_step(), size().unit, 1, pacer_.rate(), 0, !is_started_ || fraction_done() < 1};
  }
  Readouts report(const Frame& frame, const Canvas& canvas, double rate) final;
  Data results(const Canvas& canvas, std::string_view extension) final;
  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) final;

 protected:
  /// The size of the whole job. Its `effort()` is roughly the time in nanoseconds on one CPU core.
  [[nodiscard]] virtual Work size() const = 0;
  virtual void declare_job(Parameters& parameters) = 0;
  /// Whether the job must start again, because its settings have changed.
  [[nodiscard]] virtual bool is_stale(const Frame& frame) const = 0;
  virtual void start(const Frame& frame) = 0;
  /// The fraction of the job that is done. It must be exactly 1 at the end.
  [[nodiscard]] virtual double fraction_done() const = 0;
  /// Launches some more of the job, about `amount` if it can choose, and returns how much.
  virtual double advance(const Frame& frame, double amount) = 0;
  /// `page` is where the whole picture lies, as the user has zoomed and panned it.
  virtual void draw(const Frame& frame, chart::Rect page, ImageView<Rgba8> image, Overlay& overlay) = 0;
  /// Does one piece of any untimed work for the picture alone. Returns false if none was left.
  virtual bool prepare_picture() { return false; }
  /// `rate` is the amount of work per second over the whole job so far, not counting the time spent drawing.
  virtual Readouts readouts(double rate) = 0;
  virtual Data outcome() { return {}; }
  virtual void check(Checks& checks) = 0;

  /// A trial that takes the job to its end.
  static void run_whole(Trials& trials, const std::string& name, std::vector<Setting> settings);

 private:
  [[nodiscard]] int frames() const { return JobPacer::frames(size(), pace_); }

  const Parameters* parameters_ = nullptr;
  double pace_ = 6;
  bool is_started_ = false;
  JobPacer pacer_;
  std::optional<std::vector<Value>> drawn_with_;
  Overlay overlay_;
};

}  // namespace kernelscope
