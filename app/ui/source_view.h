#pragma once

#include <memory>
#include <optional>
#include <set>

#include "app/ui/command.h"
#include "app/ui/source_details.h"
#include "app/ui/source_lines.h"
#include "app/ui/status.h"

namespace kernelscope {

/// The demo's source, beside its picture, with what the compiler and the checks have to say about each line.
class SourceView {
 public:
  /// Its part of `shared_width`, the design units that it shares with the picture. It is 0 while the view is closed.
  [[nodiscard]] float width_within(float shared_width, const Status& status) const;
  void set_open(bool is_open, const Status& status) {
    (status.is_live ? is_open_for_live_ : is_open_for_others_) = is_open;
  }

  /// Takes in what has changed. Call it each frame, open or not.
  void follow(const Status& status);
  /// `shared_width` is the width of the view and the picture together.
  void draw(const Status& status, Area area, float shared_width, Commands& commands);

  /// Opens the editor at the selected line, or offers to save an example first. Nothing for a built-in demo.
  [[nodiscard]] std::optional<Command> edit_command(const Status& status) const;
  /// Null if the demo has no source to show.
  [[nodiscard]] const Annotations* annotations() const { return annotations_.get(); }

 private:
  void select(const SourcePlace& place, SourceDetails::Tab details = SourceDetails::Tab::kLine);
  void go_to_new_remark();
  void go_to_next_problem();
  void draw_header(const Status& status, Area area, Commands& commands);
  void draw_file_chooser(float width);
  void draw_status(const Status& status, float width);
  void draw_divider(Area area, float shared_width);

  std::optional<bool> is_open_for_live_;  // until the user chooses, wherever there is room
  std::optional<bool> is_open_for_others_;
  std::optional<float> fraction_;  // of the shared width, once the user has dragged the divider

  std::shared_ptr<const Inspection> inspection_;
  std::unique_ptr<Annotations> annotations_;
  std::vector<Remark> unplaced_;  // the problems that have no line
  std::set<std::string> seen_;    // the remarks that the user has been shown
  int file_ = 0;
  int line_ = 0;                  // the selected one, or 0
  bool has_chosen_line_ = false;  // at any time in this source
  bool was_line_clicked_ = false;
  std::size_t next_problem_ = 0;
  float header_height_ = 1;
  int frames_to_follow_line_ = 0;
  SourceLines lines_;
  SourceDetails details_;
};

}  // namespace kernelscope
