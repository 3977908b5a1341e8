#include "app/ui/input_queue.h"

#include <cmath>
#include <utility>

#include "app/ui/keys.h"

namespace kernelscope {
namespace {

// A hand on the wheel also moves the mouse a little. If each such move took a frame, scrolling would fall behind.
constexpr float kMaxMoveWhileScrolling = 16;

}  // namespace

void InputQueue::begin_frame(const std::vector<InputEvent>& events) {
  events_.insert(events_.end(), events.begin(), events.end());
  // ImGui tells that a text field has the focus only a frame after the click or the key that gave it.
  is_focus_unsure_ = frame_.may_move_focus;
  frame_ = {};
}

std::optional<InputEvent> InputQueue::next(KeyboardUse use) {
  while (was_shortcut_ && !events_.empty() && events_.front().kind == InputEvent::Kind::kCharacter) events_.pop_front();
  if (events_.empty() || !fits(events_.front(), use)) return std::nullopt;
  InputEvent event = std::move(events_.front());
  events_.pop_front();
  note(event, use);
  return event;
}

bool InputQueue::fits(const InputEvent& event, KeyboardUse use) const {
  using enum InputEvent::Kind;
  if (frame_.is_full || use == KeyboardUse::kTypingSoon) return false;
  // The panels act on these when the frame is drawn, so whatever could change their meaning has to wait until then.
  const bool has_work = frame_.has_text || frame_.has_drag || frame_.scrolled_at;
  switch (event.kind) {
    case kKeyDown:
      if (event.press.is_repeat) return true;  // they come faster than slow frames do
      if (is_focus_unsure_) return false;
      if (use == KeyboardUse::kShortcuts) return !has_work;
      // A key that comes up and goes down within one frame would seem to have been held.
      return is_printable(event.press) || !(has_work || frame_.has_key_up);
    case kMove:
      return !frame_.scrolled_at ||
             std::hypot(event.x - frame_.scrolled_at->x, event.y - frame_.scrolled_at->y) <= kMaxMoveWhileScrolling;
    case kCharacter: return !is_focus_unsure_;
    case kKeyUp:
    case kEnter:
    case kScroll: return true;
    case kModifiers:
    case kLeave:
    case kButtonDown:
    case kButtonUp:
    case kClipboard:
    case kDrop: break;
  }
  return !has_work;
}

void InputQueue::note(const InputEvent& event, KeyboardUse use) {
  using enum InputEvent::Kind;
  switch (event.kind) {
    case kKeyDown:
      if (event.press.is_repeat) break;
      was_shortcut_ = use == KeyboardUse::kShortcuts;
      if (!was_shortcut_ && !is_printable(event.press)) frame_.is_full = frame_.may_move_focus = true;
      break;
    case kKeyUp: frame_.has_key_up = true; break;
    case kCharacter: frame_.has_text = true; break;
    case kMove:
      last_move_ = event;
      frame_.has_drag = buttons_held_ != 0;
      break;
    case kButtonDown:
      buttons_held_ |= 1U << event.code;
      frame_.is_full = frame_.may_move_focus = true;
      break;
    case kButtonUp:
      buttons_held_ &= ~(1U << event.code);
      frame_.is_full = true;
      break;
    case kScroll:
      if (!frame_.scrolled_at) frame_.scrolled_at = last_move_;
      break;
    case kModifiers:
    case kEnter:
    case kLeave:
    case kClipboard:
    case kDrop: break;
  }
}

}  // namespace kernelscope
