// Streams, and the host functions that they call.
#include "emulator/cudart/streams.h"

#include <algorithm>

#include "emulator/cudart/graphs.h"

namespace kernelscope::emulator::cudart {
namespace {

constexpr int kLeastPriority = 0;
constexpr int kGreatestPriority = -5;

Streams& streams() { return device_state<Streams>(); }

/// For a call that needs the stream's work to have run.
void require_not_capturing(cudaStream_t handle) {
  const Stream& stream = stream_for_work(handle);
  if (stream.capture) stream.capture->fail(cudaErrorStreamCaptureUnsupported);
}

bool is_stream_attribute(cudaStreamAttrID which) {
  return which == cudaLaunchAttributeAccessPolicyWindow || which == cudaLaunchAttributeSynchronizationPolicy ||
         which == cudaLaunchAttributePriority || which == cudaLaunchAttributeMemSyncDomainMap ||
         which == cudaLaunchAttributeMemSyncDomain;
}

int valid_priority(int priority) { return std::clamp(priority, kGreatestPriority, kLeastPriority); }

}  // namespace

Stream& stream_at(cudaStream_t handle) {
  if (handle == nullptr) handle = streams().null_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return streams().legacy;
  if (handle != cudaStreamPerThread) return streams().at(handle);
  cudaStream_t& own = streams().per_thread[std::this_thread::get_id()];
  if (own == nullptr) own = streams().add({});
  return streams().at(own);
}

Stream& stream_for_work(cudaStream_t handle) {
  Stream& stream = stream_at(handle);
  if (stream.capture) require(!stream.capture->is_invalidated, cudaErrorStreamCaptureInvalidated);
  if (&stream != &streams().legacy) return stream;
  // The legacy stream waits for every blocking stream, and cannot wait for work that is only being captured.
  for (const auto& [other_handle, other] : streams().objects) {
    if (other.capture && other.flags != cudaStreamNonBlocking) other.capture->fail(cudaErrorStreamCaptureImplicit);
  }
  return stream;
}

void submit(cudaStream_t handle, const Work& work) {
  Stream& stream = stream_for_work(handle);
  if (stream.capture) {
    stream.last_nodes = {add_node(stream.capture->graph, stream.last_nodes, work)};
  } else {
    work.run();
  }
}

Work host_work(cudaHostFn_t function, void* data) {
  require(function != nullptr);
  return {cudaGraphNodeTypeHost, [=] { call_back([=] { function(data); }); }};
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return api([&] {
    require_flags(flags, cudaStreamNonBlocking);
    deref(stream) = streams().add({.flags = flags, .priority = valid_priority(priority)});
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, kLeastPriority);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api([&] { streams().remove(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api([&] { require_not_capturing(stream); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaDeviceSynchronize() {
  return api([] {
    for (const auto& [handle, stream] : streams().objects) {
      if (stream.capture) stream.capture->fail(cudaErrorStreamCaptureUnsupported);
    }
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api([&] { submit(stream, host_work(function, data)); });
}

/// Unlike a host function, a callback is called even after a fault, and is told of it.
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return api(
      [&] {
        require(callback != nullptr && flags == 0);
        require_not_capturing(stream);
        call_back([&, status = sticky_error()] { callback(stream, status, data); });
      },
      AfterFault::kRuns);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api([&] {
    if (least != nullptr) *least = kLeastPriority;
    if (greatest != nullptr) *greatest = kGreatestPriority;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api([&] { deref(priority) = stream_at(stream).priority; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api([&] { deref(flags) = stream_at(stream).flags; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api([&] { deref(id) = stream_at(stream).id; });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID which, const cudaStreamAttrValue* value) {
  return api([&] {
    require(is_stream_attribute(which) && value != nullptr);
    stream_at(stream).attributes[which] = *value;
    if (which == cudaLaunchAttributePriority) stream_at(stream).priority = valid_priority(value->priority);
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID which, cudaStreamAttrValue* value) {
  return api([&] {
    require(is_stream_attribute(which));
    deref(value) = stream_at(stream).attributes[which];
    if (which == cudaLaunchAttributePriority) value->priority = stream_at(stream).priority;
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return api([&] {
    stream_at(to).attributes = stream_at(from).attributes;
    stream_at(to).priority = stream_at(from).priority;
  });
}

PER_THREAD_NAME(cudaStreamSynchronize, ptsz);
PER_THREAD_NAME(cudaStreamQuery, ptsz);
PER_THREAD_NAME(cudaLaunchHostFunc, ptsz);
PER_THREAD_NAME(cudaStreamAddCallback, ptsz);
PER_THREAD_NAME(cudaStreamGetPriority, ptsz);
PER_THREAD_NAME(cudaStreamGetFlags, ptsz);
PER_THREAD_NAME(cudaStreamGetId, ptsz);
PER_THREAD_NAME(cudaStreamSetAttribute, ptsz);
PER_THREAD_NAME(cudaStreamGetAttribute, ptsz);
PER_THREAD_NAME(cudaStreamCopyAttributes, ptsz);

#if CUDART_VERSION >= 12080
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return api([&] {
    stream_at(stream);
    deref(device) = 0;
  });
}

PER_THREAD_NAME(cudaStreamGetDevice, ptsz);
#endif

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
