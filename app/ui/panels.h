#pragma once

#include <memory>
#include <optional>

#include "app/gl/render_target.h"
#include "app/ui/command.h"
#include "app/ui/demo_search.h"
#include "app/ui/file_dialog.h"
#include "app/ui/input_queue.h"
#include "app/ui/settings_dialog.h"
#include "app/ui/status.h"

namespace kernelscope {

class FailureView;
class SourceView;
struct Area;

/// Everything in the window around and over the demo's view. Needs a Gui.
class Panels {
 public:
  Panels();
  ~Panels();
  Panels(const Panels&) = delete;
  Panels& operator=(const Panels&) = delete;

  /// The part of `whole` that the panels leave free, at the Gui's `scale`. They hide in a window too small for them.
  [[nodiscard]] Viewport view_within(const Viewport& whole, float scale, const Status& status);

  /// Call it between Gui::begin and Gui::render.
  Commands draw(const Status& status, const Viewport& whole, const Viewport& view);

  [[nodiscard]] KeyboardUse keyboard_use() const;
  /// What a key means now: nothing while the user is typing.
  std::optional<Command> press(const KeyPress& key, const Status& status);
  /// Returns false for a command that is not the panels' own.
  bool execute(const Command& command, const Status& status);
  void show(Notice notice);

 private:
  void draw_cards(const Status& status, bool shows_source, const Area& view, Commands& commands);
  void draw_dialogs(const Status& status, Commands& commands);
  void ask_to_save(const DemoInfo& demo, bool suggests_result);

  bool shows_panels_ = true;
  bool shows_help_ = false;
  float shared_width_ = 0;  // for the picture and the source view, in design units
  std::unique_ptr<SourceView> source_;
  double line_to_edit_ = 0;  // once the dialog has saved a copy; 0 for none
  Notice notice_;
  float notice_seconds_left_ = 0;
  std::unique_ptr<FailureView> failure_;
  FileDialog files_;
  DemoSearch search_;
  SettingsDialog settings_;
  Dialog* dialog_ = &files_;  // the one that was opened last
};

}  // namespace kernelscope
