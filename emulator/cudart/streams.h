// Work runs as soon as it is issued, which is one of the orders that streams and events allow. So a stream matters only
// while it is capturing: then its work goes into a graph.
#pragma once

#include <thread>

#include "emulator/cudart/work.h"

namespace kernelscope::emulator::cudart {

struct Stream;

/// One stream capture. It is shared by the stream that began it and by all that have joined it through events.
struct Capture {
  cudaGraph_t graph = nullptr;
  const Stream* origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
  bool is_invalidated = false;

  /// An error during a capture also invalidates the capture.
  [[noreturn]] void fail(cudaError_t code) {
    is_invalidated = true;
    throw Error(code);
  }
};

struct Stream {
  unsigned flags = cudaStreamDefault;
  int priority = 0;
  Word id = new_handle();
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes{};
  std::shared_ptr<Capture> capture{};
  std::vector<cudaGraphNode_t> last_nodes{};  // what the next captured work will depend on
};

struct Streams : Handles<cudaStream_t, Stream> {
  Stream legacy;
  std::map<std::thread::id, cudaStream_t> per_thread;
  bool null_is_per_thread = false;  // as in a program compiled with --default-stream=per-thread
};

/// Takes the handles of the default streams too.
Stream& stream_at(cudaStream_t handle);
/// The same, for a call that puts something into the stream. Throws if a capture forbids that.
Stream& stream_for_work(cudaStream_t handle);

/// Runs the work, or captures it.
void submit(cudaStream_t handle, const Work& work);

/// For a call that a graph cannot repeat, such as cudaMalloc. Throws if this thread is capturing, unless in the relaxed
/// mode.
void forbid_during_capture();

}  // namespace kernelscope::emulator::cudart
