// Begins and ends the capture of a stream's work into a graph.
#include <set>

#include "emulator/cudart/graphs.h"
#include "emulator/cudart/streams.h"

namespace kernelscope::emulator::cudart {
namespace {

thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

/// Whether all the captured work comes before the stream's next, so that every stream that forked has joined again.
bool has_joined_all(const Stream& origin) {
  std::set<cudaGraphNode_t> awaited(origin.last_nodes.begin(), origin.last_nodes.end());
  const std::vector<cudaGraphNode_t>& nodes = graph_at(origin.capture->graph).nodes;
  for (cudaGraphNode_t node : nodes)
    awaited.insert(node_at(node).dependencies.begin(), node_at(node).dependencies.end());
  return awaited.size() == nodes.size();
}

cudaGraph_t end_capture(Stream& origin) {
  const std::shared_ptr<Capture> capture = origin.capture;
  require(capture != nullptr, cudaErrorIllegalState);
  if (capture->origin != &origin) capture->fail(cudaErrorStreamCaptureUnmatched);
  require(capture->mode == cudaStreamCaptureModeRelaxed || capture->thread == std::this_thread::get_id(),
          cudaErrorStreamCaptureWrongThread);
  const bool is_joined = has_joined_all(origin);
  for (auto& [handle, stream] : device_state<Streams>().objects) {
    if (stream.capture != capture) continue;
    stream.capture.reset();
    stream.last_nodes.clear();
  }
  if (is_joined && !capture->is_invalidated) return capture->graph;
  destroy_graph(capture->graph);
  throw Error(capture->is_invalidated ? cudaErrorStreamCaptureInvalidated : cudaErrorStreamCaptureUnjoined);
}

}  // namespace

void forbid_during_capture() {
  if (thread_mode == cudaStreamCaptureModeRelaxed) return;
  for (const auto& [handle, stream] : device_state<Streams>().objects) {
    Capture* capture = stream.capture.get();
    if (capture != nullptr && capture->mode != cudaStreamCaptureModeRelaxed &&
        capture->thread == std::this_thread::get_id())
      capture->fail(cudaErrorStreamCaptureUnsupported);
  }
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  return api([&] {
    Stream& stream = stream_at(handle);
    require(mode <= cudaStreamCaptureModeRelaxed);
    require(&stream != &device_state<Streams>().legacy, cudaErrorStreamCaptureUnsupported);
    require(!stream.capture, cudaErrorIllegalState);
    stream.capture = std::make_shared<Capture>(Capture{.graph = create_graph(), .origin = &stream, .mode = mode});
  });
}

/// The two kinds of default stream differ only during a capture, so this is the one name that is more than an alias.
cudaError_t cudaStreamBeginCapture_ptsz(cudaStream_t handle, cudaStreamCaptureMode mode) {
  api([] { device_state<Streams>().null_is_per_thread = true; });
  return cudaStreamBeginCapture(handle, mode);
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return api([&] {
    deref(graph) = nullptr;
    *graph = end_capture(stream_at(handle));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus* status) {
  return api([&] {
    const Capture* capture = stream_at(handle).capture.get();
    deref(status) = cudaStreamCaptureStatusNone;
    if (capture != nullptr)
      *status = capture->is_invalidated ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api([&] {
    require(deref(mode) <= cudaStreamCaptureModeRelaxed);
    std::swap(*mode, thread_mode);
  });
}

PER_THREAD_NAME(cudaStreamEndCapture, ptsz);
PER_THREAD_NAME(cudaStreamIsCapturing, ptsz);

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
