// A demo that does one job from start to end, slowed down so that it can be watched, and draws it as a chart.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "app/core/demo.h"
#include "app/core/job_schedule.h"
#include "app/paint/overlay.h"

namespace kernelscope {

class JobDemo : public Demo {
 public:
  void restart() final { started_.reset(); }
  void prepare(const Frame& frame) final;
  void step(const Frame& frame, Canvas& canvas) final;
  [[nodiscard]] std::optional<int> length() const final { return JobSchedule::frames(size(), pace_); }
  [[nodiscard]] Work work() const final;
  Readouts report(const Frame& frame, const Canvas& canvas, double rate) final;

 protected:
  [[nodiscard]] virtual JobSize size() const = 0;
  virtual void start(const Frame& frame) = 0;
  /// The fraction of the job that is done. It must be exactly 1 at the end.
  [[nodiscard]] virtual double fraction_done() const = 0;
  /// Launches about `wanted` more of the job, and returns how much it was. It may round that up, as far as `limit`.
  virtual double advance(Kernel kernel, double wanted, double limit) = 0;
  /// `page` is where the whole picture lies, as the user has zoomed and panned it.
  virtual void draw(const Frame& frame, chart::Rect page, ImageView<Rgba8> image, Overlay& overlay) = 0;
  /// `rate` is the amount of work per second over the whole job so far, not counting the time spent drawing.
  virtual Readouts readouts(double rate) = 0;
  /// Does one piece of any untimed work for the picture alone. Returns false if none was left.
  virtual bool prepare_picture() { return false; }

  /// Adds --pace. The parameters declared before it define the job, so a change to one of them starts it again.
  void declare_pace(Parameters& parameters);
  /// Checks that every pixel is painted; call it at the end of verify(). It does nothing if there are no other checks
  /// yet, because a job with no results would then seem to have passed.
  static void check_chart(const Canvas& canvas, Checks& checks);
  /// A trial that takes the job to its end.
  static void run_whole(Trials& trials, const std::string& name, std::vector<Setting> settings);

 private:
  [[nodiscard]] std::vector<Value> values_of_first(std::size_t count) const;

  const Parameters* parameters_ = nullptr;
  std::size_t job_parameter_count_ = 0;
  double pace_ = 6;
  std::optional<std::pair<Kernel, std::vector<Value>>> started_;
  JobSchedule schedule_;
  std::optional<std::vector<Value>> drawn_with_;
  Overlay overlay_;
};

}  // namespace kernelscope
