// Instantiates a graph, which here means to list its nodes in an order that its edges allow, and runs that list.
#include <algorithm>
#include <set>

#include "emulator/cudart/graphs.h"
#include "emulator/cudart/streams.h"

namespace kernelscope::emulator::cudart {
namespace {

struct Step {
  cudaGraphNode_t node;
  Work work;
};

using Steps = std::vector<Step>;

auto& executables() { return device_state<Handles<cudaGraphExec_t, Steps, cudaErrorInvalidValue>>(); }

/// A topological sort. Of the nodes that are ready, the oldest goes first, so captured work keeps its order.
Steps steps_of(cudaGraph_t graph) {
  const std::vector<cudaGraphNode_t>& nodes = graph_at(graph).nodes;
  std::map<cudaGraphNode_t, std::vector<cudaGraphNode_t>> dependents;
  std::map<cudaGraphNode_t, size_t> unmet;
  std::set<cudaGraphNode_t> ready;  // handles grow with time
  for (cudaGraphNode_t node : nodes) {
    for (cudaGraphNode_t from : node_at(node).dependencies) dependents[from].push_back(node);
    unmet[node] = node_at(node).dependencies.size();
    if (unmet[node] == 0) ready.insert(node);
  }
  Steps steps;
  while (!ready.empty()) {
    cudaGraphNode_t node = ready.extract(ready.begin()).value();
    steps.push_back({node, node_at(node).work});
    for (cudaGraphNode_t next : dependents[node]) {
      if (--unmet[next] == 0) ready.insert(next);
    }
  }
  require(steps.size() == nodes.size());  // the nodes of a cycle never become ready
  return steps;
}

/// The work has its own copy of the steps, since another thread may destroy the graph while a host node runs.
Work work_of(Steps steps) {
  return {cudaGraphNodeTypeGraph, [steps = std::move(steps)] {
            for (const Step& step : steps) {
              if (sticky_error() == cudaSuccess) step.work.run();
            }
          }};
}

cudaGraphExecUpdateResult update(Steps& steps, const Steps& changed) {
  if (steps.size() != changed.size()) return cudaGraphExecUpdateErrorTopologyChanged;
  const auto type_of = [](const Step& step) { return step.work.type; };
  if (!std::ranges::equal(steps, changed, {}, type_of, type_of)) return cudaGraphExecUpdateErrorNodeTypeChanged;
  for (size_t i = 0; i < steps.size(); ++i) steps[i].work = changed[i].work;
  return cudaGraphExecUpdateSuccess;
}

}  // namespace

Work graph_work(cudaGraph_t graph) { return work_of(steps_of(graph)); }

void replace_work(cudaGraphExec_t executable, cudaGraphNode_t node, const Work& work) {
  Steps& steps = executables().at(executable);
  const auto step = std::ranges::find(steps, node, &Step::node);
  require(step != steps.end() && step->work.type == work.type);
  step->work = work;
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return api([&] {
    if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0)
      throw Unsupported("cudaGraphInstantiate: the emulator's kernels cannot launch graphs");
    deref(executable) = executables().add(steps_of(graph));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api([&] { executables().remove(executable); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
  return api([&] {
    deref(info) = {.result = cudaGraphExecUpdateError};
    info->result = update(executables().at(executable), steps_of(graph));
    require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return api([&] {
    executables().at(executable);
    stream_at(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return api([&] { submit(stream, work_of(executables().at(executable))); });
}

PER_THREAD_NAME(cudaGraphUpload, ptsz);
PER_THREAD_NAME(cudaGraphLaunch, ptsz);

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
