// The findings of the blocks that one observer has watched. A mistake is described once, and after that only counted.
#pragma once

#include "emulator/machine/block.h"

namespace kernelscope::emulator {

class FindingLog {
 public:
  struct Entry {
    int reach;  // for a race, how far apart the threads are: 0 in a warp, 1 in a block, 2 in different blocks
    Word block;
    std::size_t order;
    Finding finding;
  };

  /// Counts one occurrence for each of `lanes`. Occurrences with the same `kind`, `instruction` and `other` are one
  /// mistake, and one of those with the greatest `reach` is described. For that, `describe(finding)` is called with the
  /// line and the thread already filled in, and adds the message.
  void add(Finding::Kind kind, const Warp& warp, int instruction, int other, Mask lanes, const auto& describe,
           int reach = 0) {
    const auto [entry, is_new] = entries_.try_emplace({kind, instruction, other});
    const Word count = (is_new ? 0 : entry->second.finding.count) + std::popcount(lanes);
    // Preferring the block with the lowest number makes the report the same on any number of cores.
    if (is_new || std::pair(-reach, warp.block().number()) < std::pair(-entry->second.reach, entry->second.block)) {
      const Kernel& kernel = warp.grid().kernel;
      entry->second = {reach, warp.block().number(), next_order_++, {.kind = kind}};
      warp.set_location(entry->second.finding, kernel.ops[kernel.instructions[instruction].op],
                        std::countr_zero(lanes));
      describe(entry->second.finding);
    }
    entry->second.finding.count = count;
  }

  void append_to(std::vector<Entry>& all) const {
    for (const auto& [key, entry] : entries_) all.push_back(entry);
  }

 private:
  std::map<std::tuple<Finding::Kind, int, int>, Entry> entries_;
  std::size_t next_order_ = 0;
};

inline Finding::Note note_at(const Kernel& kernel, int instruction, std::string text) {
  const ptx::SourceLine source = kernel.source_of(kernel.ops[kernel.instructions[instruction].op]);
  return {std::move(text), source.file, source.line};
}

}  // namespace kernelscope::emulator
