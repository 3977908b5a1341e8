// Hands out the user's input in the order in which it happened, however slow the frames are.
//
// ImGui sees one state a frame: where the mouse is, what is held, and some text. A slow frame collects more than one
// state can express, such as a whole drag, or Ctrl+S, a name and Enter. ImGui 1.86 would lose a part of that. Later
// versions queue it, but then our shortcuts would overtake their queue. So there is one queue, for ImGui and the
// shortcuts alike, and it gives a frame only the events that cannot be mistaken for each other.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "app/gl/input_event.h"

namespace kernelscope {

/// What the keyboard is for at the moment.
enum class KeyboardUse : std::uint8_t {
  kShortcuts,
  kTyping,
  kTypingSoon,  // a text field is about to take the focus, which takes ImGui a few frames
};

class InputQueue {
 public:
  /// `events` are those since the last frame.
  void begin_frame(const std::vector<InputEvent>& events);
  /// The oldest event, unless it has to wait for a later frame. Ask again after acting on it, since that may change
  /// the keyboard's use. A key that was a shortcut types no character.
  std::optional<InputEvent> next(KeyboardUse use);
  [[nodiscard]] bool is_empty() const { return events_.empty(); }

 private:
  /// The input that the current frame has been given so far.
  struct FrameInput {
    bool is_full = false;
    bool may_move_focus = false;
    bool has_text = false;
    bool has_key_up = false;
    bool has_drag = false;
    std::optional<InputEvent> scrolled_at;
  };

  [[nodiscard]] bool fits(const InputEvent& event, KeyboardUse use) const;
  void note(const InputEvent& event, KeyboardUse use);

  std::deque<InputEvent> events_;
  FrameInput frame_;
  InputEvent last_move_;
  unsigned buttons_held_ = 0;  // a bit for each
  bool is_focus_unsure_ = false;
  bool was_shortcut_ = false;  // whether the latest key was one
};

}  // namespace kernelscope
