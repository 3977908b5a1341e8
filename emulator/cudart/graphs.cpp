// Makes graphs, and tells their nodes and edges.
#include "emulator/cudart/graphs.h"

#include <algorithm>

namespace kernelscope::emulator::cudart {
namespace {

auto& graphs() { return device_state<Handles<cudaGraph_t, Graph, cudaErrorInvalidValue>>(); }
auto& nodes() { return device_state<Handles<cudaGraphNode_t, Node, cudaErrorInvalidValue>>(); }

void add_edge(cudaGraph_t graph, cudaGraphNode_t from, Node& to) {
  require(to.graph == graph && node_at(from).graph == graph && &node_at(from) != &to);
  require(std::ranges::count(to.dependencies, from) == 0);
  to.dependencies.push_back(from);
}

/// CUDA's way to return a list: with no array it gives only the length, and otherwise as much as fits.
void give_list(const std::vector<cudaGraphNode_t>& list, cudaGraphNode_t* array, size_t& count) {
  if (array == nullptr) {
    count = list.size();
    return;
  }
  std::fill_n(array, count, nullptr);
  count = std::min(count, list.size());
  std::copy_n(list.begin(), count, array);
}

}  // namespace

cudaGraph_t create_graph() { return graphs().add({}); }
Graph& graph_at(cudaGraph_t handle) { return graphs().at(handle); }
Node& node_at(cudaGraphNode_t handle) { return nodes().at(handle); }

void destroy_graph(cudaGraph_t handle) {
  for (cudaGraphNode_t node : graph_at(handle).nodes) nodes().remove(node);
  graphs().remove(handle);
}

cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> dependencies, const Work& work) {
  Graph& found = graph_at(graph);
  Node node{.graph = graph, .work = work};
  for (cudaGraphNode_t from : dependencies) add_edge(graph, from, node);
  return found.nodes.emplace_back(nodes().add(std::move(node)));
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return api([&] {
    require(flags == 0);
    deref(graph) = create_graph();
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api([&] { destroy_graph(graph); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return api([&] {
    const Graph& graph = graph_at(original);
    deref(clone) = create_graph();
    std::map<cudaGraphNode_t, cudaGraphNode_t> copies;
    for (cudaGraphNode_t node : graph.nodes) copies[node] = add_node(*clone, {}, node_at(node).work);
    for (const auto& [node, copy] : copies) {
      for (cudaGraphNode_t from : node_at(node).dependencies) add_edge(*clone, copies.at(from), node_at(copy));
    }
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
#if CUDART_VERSION >= 13000
                                     // These can only let a node start earlier, which it never has to.
                                     const cudaGraphEdgeData* /*edges*/,
#endif
                                     size_t count) {
  return api([&] {
    require(count == 0 || (from != nullptr && to != nullptr));
    for (size_t i = 0; i < count; ++i) add_edge(graph, from[i], node_at(to[i]));
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* array, size_t* count) {
  return api([&] { give_list(graph_at(graph).nodes, array, deref(count)); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* array, size_t* count) {
  return api([&] {
    std::vector<cudaGraphNode_t> roots = graph_at(graph).nodes;
    std::erase_if(roots, [](cudaGraphNode_t node) { return !node_at(node).dependencies.empty(); });
    give_list(roots, array, deref(count));
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return api([&] { deref(type) = node_at(node).work.type; });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
