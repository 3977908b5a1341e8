// An event notes the host's time. During a capture it notes a place in the graph, so that streams can fork and join.
#include <algorithm>
#include <chrono>

#include "emulator/cudart/streams.h"

namespace kernelscope::emulator::cudart {
namespace {

using Clock = std::chrono::steady_clock;

struct Event {
  unsigned flags = cudaEventDefault;
  std::optional<Clock::time_point> time{};
  std::weak_ptr<Capture> capture{};  // expires when the capture ends
  std::vector<cudaGraphNode_t> nodes{};
};

struct Events : Handles<cudaEvent_t, Event> {
  Clock::time_point latest;
};

Events& events() { return device_state<Events>(); }

void note_time(cudaEvent_t handle) {
  // Programs divide by the time between two events, so it must not be 0 even if the clock is coarse.
  events().latest = std::max(Clock::now(), events().latest + Clock::duration(1));
  Event& event = events().at(handle);
  event = {.flags = event.flags, .time = events().latest};
}

const Event& finished_event(cudaEvent_t handle) {
  const Event& event = events().at(handle);
  if (const std::shared_ptr<Capture> capture = event.capture.lock()) capture->fail(cudaErrorCapturedEvent);
  return event;
}

Clock::time_point time_of(cudaEvent_t handle) {
  const Event& event = finished_event(handle);
  if (!event.time || (event.flags & cudaEventDisableTiming) != 0) throw Error(cudaErrorInvalidResourceHandle);
  return *event.time;
}

void wait_for(const Event& event, Stream& stream) {
  const std::shared_ptr<Capture> capture = event.capture.lock();
  if (!capture) return;
  if (&stream == &device_state<Streams>().legacy) capture->fail(cudaErrorStreamCaptureImplicit);
  if (stream.capture && stream.capture != capture) stream.capture->fail(cudaErrorStreamCaptureMerge);
  stream.capture = capture;
  for (cudaGraphNode_t node : event.nodes) {
    if (std::ranges::count(stream.last_nodes, node) == 0) stream.last_nodes.push_back(node);
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api([&] {
    require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
    deref(event) = events().add({.flags = flags});
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api([&] { events().remove(event); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t stream, unsigned flags) {
  return api([&] {
    require_flags(flags, cudaEventRecordExternal);
    Event& event = events().at(handle);
    const Stream& found = stream_for_work(stream);
    if (found.capture && flags != cudaEventRecordExternal) {
      event = {.flags = event.flags, .capture = found.capture, .nodes = found.last_nodes};
    } else {
      submit(stream, {cudaGraphNodeTypeEventRecord, [handle] { note_time(handle); }});
    }
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api([&] { finished_event(event); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api(
      [&] { deref(milliseconds) = std::chrono::duration<float, std::milli>(time_of(end) - time_of(start)).count(); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api([&] {
    require_flags(flags, cudaEventWaitExternal);
    wait_for(events().at(event), stream_for_work(stream));
  });
}

PER_THREAD_NAME(cudaEventRecordWithFlags, ptsz);
PER_THREAD_NAME(cudaEventRecord, ptsz);
PER_THREAD_NAME(cudaStreamWaitEvent, ptsz);

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
