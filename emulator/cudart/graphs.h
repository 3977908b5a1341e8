// A graph is work that is described once and launched many times. Each node waits for those that it depends on.
#pragma once

#include "emulator/cudart/work.h"

namespace kernelscope::emulator::cudart {

struct Node {
  cudaGraph_t graph = nullptr;
  std::vector<cudaGraphNode_t> dependencies;
  Work work;
};

struct Graph {
  std::vector<cudaGraphNode_t> nodes;  // in the order that they were added
};

cudaGraph_t create_graph();
void destroy_graph(cudaGraph_t handle);
Graph& graph_at(cudaGraph_t handle);
Node& node_at(cudaGraphNode_t handle);
cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> dependencies, const Work& work);

/// Work that runs a snapshot of the graph, so later changes to the graph do not affect it.
Work graph_work(cudaGraph_t graph);
/// Changes one node of an instantiated graph, and leaves the graph that it was made from as it is.
void replace_work(cudaGraphExec_t executable, cudaGraphNode_t node, const Work& work);

}  // namespace kernelscope::emulator::cudart
