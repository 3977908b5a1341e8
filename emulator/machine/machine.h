// An emulated card: its memory, and whatever else lasts from one launch to the next.
#pragma once

#include <functional>
#include <string_view>

#include "emulator/machine/heap.h"
#include "emulator/machine/texture.h"

namespace kernelscope::emulator {

struct Settings {
  int architecture = kDefaultArchitecture;
  /// Whether launches are checked and counted. Blocks then also use atomics and flags in a fixed order, so that every
  /// run gives exactly the same results.
  bool checks = true;
  double timeout_seconds = 60;  // for one launch; 0 for none
  int threads = 0;              // how many of the host's threads run blocks; 0 for one on each core
};

struct Machine {
  explicit Machine(const Settings& chosen = {}) : settings(chosen), card(card_for(chosen.architecture)) {}

  Settings settings;
  Card card;
  Memory memory;
  Heap heap{memory};
  Word stack_bytes = 1024;           // cudaLimitStackSize
  std::map<Word, Texture> textures;  // and surfaces, by their handles
  /// Gets what a launch has printed, when it ends.
  std::function<void(std::string_view)> print;
};

}  // namespace kernelscope::emulator
