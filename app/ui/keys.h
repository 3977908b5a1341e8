// The keyboard's one table, from which the help overlay is made too.
#pragma once

#include <optional>
#include <span>

#include "app/core/demo.h"
#include "app/gl/input_event.h"
#include "app/ui/command.h"

namespace kernelscope {

/// How many demos have a digit for their key.
inline constexpr std::size_t kDigitKeys = 9;

struct KeyBinding {
  int key;
  bool with_control;
  Command::Kind command;
  const char* name;
  const char* meaning;
};

std::span<const KeyBinding> key_bindings();

/// The digits choose among `demos`.
std::optional<Command> command_for(const KeyPress& press, std::span<const DemoInfo> demos);

/// Whether it only types a character in a text field, as against editing the text or leaving it.
bool is_printable(const KeyPress& press);
bool is_escape(const KeyPress& press);
bool is_enter(const KeyPress& press);

}  // namespace kernelscope
