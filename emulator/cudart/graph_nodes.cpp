// Adds each kind of node to a graph, and changes a node's parameters.
#include "emulator/cudart/graphs.h"

namespace kernelscope::emulator::cudart {
namespace {

/// The arguments that every cudaGraphAdd...Node begins with.
struct Place {
  cudaGraphNode_t* node;
  cudaGraph_t graph;
  const cudaGraphNode_t* dependencies;
  size_t count;
};

void add(const Place& place, const Work& work) {
  require(place.node != nullptr && (place.dependencies != nullptr || place.count == 0));
  *place.node = add_node(place.graph, {place.dependencies, place.count}, work);
}

void change(cudaGraphNode_t node, const Work& work) {
  require(node_at(node).work.type == work.type);
  node_at(node).work = work;
}

Work work_of(const cudaKernelNodeParams& call) {
  if (call.extra != nullptr) throw Unsupported("a kernel node's arguments must be in kernelParams, and not in extra");
  return kernel_work(call.func, launch_of(call.gridDim, call.blockDim, call.sharedMemBytes), call.kernelParams);
}

Work work_of(const cudaHostNodeParams& call) { return host_work(call.fn, call.userData); }

dim3 to_dim3(Dim3 size) { return {size[0], size[1], size[2]}; }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t count, const cudaKernelNodeParams* call) {
  return api([&] { add({node, graph, dependencies, count}, work_of(deref(call))); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t count, const cudaMemcpy3DParms* copy) {
  return api([&] { add({node, graph, dependencies, count}, copy_work(deref(copy))); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                     size_t count, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return api([&] { add({node, graph, dependencies, count}, copy_work(to, from, bytes, kind)); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t count, const cudaMemsetParams* fill) {
  return api([&] { add({node, graph, dependencies, count}, memset_work(deref(fill))); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                 size_t count, const cudaHostNodeParams* call) {
  return api([&] { add({node, graph, dependencies, count}, work_of(deref(call))); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                  size_t count) {
  return api([&] { add({node, graph, dependencies, count}, {}); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                       size_t count, cudaGraph_t child) {
  return api([&] { add({node, graph, dependencies, count}, graph_work(child)); });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return api([&] {
    KernelCall& call = deref(node_at(node).work.call.get());
    deref(parameters) = {.func = const_cast<void*>(call.host_function),
                         .gridDim = to_dim3(call.launch.grid),
                         .blockDim = to_dim3(call.launch.block),
                         .sharedMemBytes = static_cast<unsigned>(call.launch.dynamic_shared_bytes),
                         .kernelParams = call.arguments.data()};
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* call) {
  return api([&] { change(node, work_of(deref(call))); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) {
  return api([&] { change(node, copy_work(deref(copy))); });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill) {
  return api([&] { change(node, memset_work(deref(fill))); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* call) {
  return api([&] { change(node, work_of(deref(call))); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* call) {
  return api([&] { replace_work(executable, node, work_of(deref(call))); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* copy) {
  return api([&] { replace_work(executable, node, copy_work(deref(copy))); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* fill) {
  return api([&] { replace_work(executable, node, memset_work(deref(fill))); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* call) {
  return api([&] { replace_work(executable, node, work_of(deref(call))); });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
