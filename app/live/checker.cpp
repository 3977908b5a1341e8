#include "app/live/checker.h"

#include "app/live/output.h"

namespace kernelscope::live {

Checker::Checker(Job job) {
  const auto time_limit = job.time_limit;
  done_ = std::async(std::launch::async, [this, job = std::move(job)]() mutable { run(job); });
  timer_ = std::async(std::launch::async, [this, time_limit] { is_cancelled_ = !finishes_within(time_limit); });
}

Checker::~Checker() {
  is_cancelled_ = true;
  timer_.wait();
  done_.wait();
}

std::optional<emulator::Results> Checker::new_results() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(has_new_results_, false) ? std::optional(results_) : std::nullopt;
}

bool Checker::run_frame(Program& program, std::span<std::byte> canvas) {
  // Launches go on after the time limit, since each then ends at once and is counted as not checked.
  const auto ignore_cancellation = [](const std::function<void()>& work) {
    try {
      work();
    } catch (const emulator::Cancelled&) {
      return;
    }
  };
  ignore_cancellation([&] { program.fill(canvas); });
  program.launch_kernels(canvas,
                         [&](std::size_t, const std::function<void()>& launch) { ignore_cancellation(launch); });
  return !is_cancelled_;
}

void Checker::run(Job& job) {
  job.checking.cancel = &is_cancelled_;
  job.checking.report = [this](const emulator::Results& results) {
    const std::scoped_lock lock(mutex_);
    results_.add(results);
    has_new_results_ = true;
  };
  try {
    Program program(Device::cpu(), *job.binary);
    program.set_checking(job.checking);
    job.parameters.send_all(program.module());
    job.describe_input(job.inputs);
    job.inputs.prints = 0;
    FencedMemory canvas;
    for (int frame = 0; frame < job.frames && (frame == 0 || program.has_state()); ++frame) {
      program.plan(job.inputs);
      if (canvas.size() != output_bytes(program.outline())) canvas = {Device::cpu(), output_bytes(program.outline())};
      if (!run_frame(program, canvas.span())) return;
      job.inputs.time += job.inputs.dt;
    }
  } catch (const std::runtime_error&) {
    // A fault has been reported as a finding. Anything else is either met by the real frame too, or only means that
    // the emulator cannot check this file, which the share of checked blocks then shows.
    return;
  }
}

}  // namespace kernelscope::live
