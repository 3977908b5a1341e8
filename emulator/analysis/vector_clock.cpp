#include "emulator/analysis/vector_clock.h"

#include <array>
#include <bit>

namespace kernelscope::emulator {

struct VectorClock::Node {
  Word key;  // of a leaf; a branch has that of any leaf below it
  Word bit;  // the highest in which the keys below differ; 0 for a leaf
  Word time;
  std::array<Tree, 2> children;

  [[nodiscard]] std::size_t side_of(Word other_key) const { return (other_key & bit) != 0 ? 1 : 0; }
};

VectorClock::VectorClock(Word key, Word time) : root_(std::make_shared<Node>(Node{key, 0, time, {}})) {}

Word VectorClock::time_of(Word key) const {
  const Node* node = root_.get();
  while (node != nullptr && node->bit != 0) node = node->children[node->side_of(key)].get();
  return node != nullptr && node->key == key ? node->time : 0;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than a key has bits
VectorClock::Tree VectorClock::joined(const Tree& a, const Tree& b) {
  if (a == b || !a || !b) return a ? a : b;
  if (a->bit < b->bit) return joined(b, a);
  Node both = *a;
  if (const Word difference = std::bit_floor(a->key ^ b->key); difference > a->bit) {
    both.bit = difference;
    both.children[both.side_of(a->key)] = a;
    both.children[both.side_of(b->key)] = b;
  } else if (a->bit == 0) {
    return a->time >= b->time ? a : b;
  } else if (a->bit == b->bit) {
    both.children = {joined(a->children[0], b->children[0]), joined(a->children[1], b->children[1])};
  } else {
    both.children[a->side_of(b->key)] = joined(a->children[a->side_of(b->key)], b);
  }
  if (both.children == a->children) return a;
  return both.children == b->children ? b : std::make_shared<Node>(std::move(both));
}

}  // namespace kernelscope::emulator
