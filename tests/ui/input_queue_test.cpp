#include "app/ui/input_queue.h"

#include <gtest/gtest.h>

namespace kernelscope {
namespace {

using Happened = InputEvent::Kind;
using Events = std::vector<InputEvent>;
using Counts = std::vector<int>;

constexpr int kBackspace = 259;  // in GLFW's codes

InputEvent key_down(int key, bool is_repeat = false) { return {Happened::kKeyDown, key, {key, 0, is_repeat}}; }
InputEvent mouse_at(float x) { return {.kind = Happened::kMove, .x = x}; }

Events typed(std::string_view capitals) {
  Events events;
  for (const char key : capitals)
    events.insert(events.end(), {key_down(key), {Happened::kCharacter, key}, {Happened::kKeyUp, key}});
  return events;
}

/// How many events each frame is given, if they all come before the first.
Counts per_frame(const Events& events, KeyboardUse use) {
  InputQueue queue;
  Counts counts;
  for (queue.begin_frame(events); !queue.is_empty() && counts.size() < events.size(); queue.begin_frame({})) {
    counts.push_back(0);
    while (queue.next(use)) ++counts.back();
  }
  return counts;
}

TEST(InputQueue, WhatComesInStreamsNeverFallsBehind) {
  EXPECT_EQ(per_frame(typed("AABBCC"), KeyboardUse::kTyping), Counts{18});
  EXPECT_EQ(per_frame(Events(50, key_down(kBackspace, true)), KeyboardUse::kTyping), Counts{50});
  Events scrolling;
  for (const float x : {100.0F, 102.0F, 99.0F, 104.0F})
    scrolling.insert(scrolling.end(), {mouse_at(x), {.kind = Happened::kScroll, .y = 1}});
  EXPECT_EQ(per_frame(scrolling, KeyboardUse::kShortcuts), Counts{8});
  scrolling.push_back(mouse_at(400));
  EXPECT_EQ(per_frame(scrolling, KeyboardUse::kShortcuts), (Counts{8, 1}));
}

TEST(InputQueue, ADragIsSeenPressedThenMovedThenReleased) {
  const Events drag{mouse_at(1), {Happened::kButtonDown}, mouse_at(2), mouse_at(3), {Happened::kButtonUp}, mouse_at(4)};
  EXPECT_EQ(per_frame(drag, KeyboardUse::kShortcuts), (Counts{2, 2, 1, 1}));
}

TEST(InputQueue, AKeyThatEditsFollowsTheTextAndComesUpBetweenPresses) {
  Events events = typed("AB");
  events.insert(events.end(), {key_down(kBackspace), {Happened::kKeyUp, kBackspace}, key_down(kBackspace)});
  EXPECT_EQ(per_frame(events, KeyboardUse::kTyping), (Counts{6, 1, 1, 1}));
}

TEST(InputQueue, TheKeyThatOpensADialogIsNotTypedIntoIt) {
  InputQueue queue;
  queue.begin_frame(typed("EX"));
  ASSERT_TRUE(queue.next(KeyboardUse::kShortcuts));
  EXPECT_FALSE(queue.next(KeyboardUse::kTypingSoon));
  queue.begin_frame({});
  std::string text;
  while (const std::optional<InputEvent> event = queue.next(KeyboardUse::kTyping)) {
    if (event->kind == Happened::kCharacter) text += static_cast<char>(event->code);
  }
  EXPECT_EQ(text, "X");
}

}  // namespace
}  // namespace kernelscope
