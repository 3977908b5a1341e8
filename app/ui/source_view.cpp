#include "app/ui/source_view.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace kernelscope {
namespace {

constexpr float kMinSourceWidth = 300;
constexpr float kMinPictureWidth = 160;
constexpr float kMinWidthToOpenByDefault = 850;
constexpr float kDefaultFraction = 0.57F;
constexpr float kMaxDefaultWidth = 940;  // for lines of 120 letters
constexpr float kDividerWidth = 6;
constexpr float kMaxDetailsFraction = 0.5F;

std::filesystem::path main_path_of(const Inspection* inspection) {
  return inspection == nullptr || inspection->files.empty() ? "" : inspection->files.front().path;
}

/// An edit moves lines, so a remark is known by its line's text and not by its number.
std::string identity_of(const Remark& remark, const Annotations& annotations) {
  if (remark.place.line == 0) return remark.kind + remark.text;
  const AnnotatedFile& file = annotations.files.at(remark.place.file);
  return remark.kind + file.name + file.text.line(remark.place.line);
}

/// Draws a button at the right end of the last item's row, in the current font.
bool button_at_right(const char* text) {
  const ImGuiStyle& style = ImGui::GetStyle();
  ImGui::SameLine(ImGui::GetWindowWidth() - style.WindowPadding.x - text_width(text) - (2 * style.FramePadding.x));
  return chip(text, false);
}

void draw_verdict(const CheckVerdict& verdict, const Status& status, float width) {
  using enum CheckVerdict::State;
  constexpr std::array kColors{kDimColor, kDimColor, kAccentColor, kErrorColor, kErrorColor};  // by state
  const bool is_stopped = !status.runner->source().problem().empty();
  // Results from before the kernels stopped must not suggest that all is well.
  if (is_stopped && verdict.state < kFindings) {
    label("Not running", kErrorColor, Font::kSmall);
    return;
  }
  std::string detail = verdict.detail;
  const double share = status.inspection->results.checked_share();
  if (verdict.state != kCompileErrors && !status.inspection->is_checking && share > 0 && share < 1 && !is_stopped)
    detail += ", Verify checks them all";
  if (verdict.state == kCompileErrors) detail += ", so the picture is not of this save";
  const float left = ImGui::GetCursorPosX();
  label(verdict.headline + (detail.empty() ? "" : ";"), kColors.at(static_cast<std::size_t>(verdict.state)),
        Font::kSmall);
  ImGui::SameLine(0, scaled(4));
  paragraph(detail, kDimColor, Font::kSmall, std::max(width - (ImGui::GetCursorPosX() - left), 1.0F));
}

}  // namespace

float SourceView::width_within(float shared_width, const Status& status) const {
  const bool is_open = status.is_live ? is_open_for_live_.value_or(shared_width >= kMinWidthToOpenByDefault)
                                      : is_open_for_others_.value_or(false);
  if (!is_open || shared_width <= kMinSourceWidth) return 0;
  // With no room for both, the source covers all but a sliver of the picture until it is closed.
  if (shared_width < kMinSourceWidth + kMinPictureWidth) return shared_width - 1;
  return std::clamp(fraction_ ? *fraction_ * shared_width : std::min(kDefaultFraction * shared_width, kMaxDefaultWidth),
                    kMinSourceWidth, shared_width - kMinPictureWidth);
}

void SourceView::follow(const Status& status) {
  if (status.inspection == inspection_) return;
  const bool is_another = main_path_of(status.inspection.get()) != main_path_of(inspection_.get());
  const std::filesystem::path shown = annotations_ ? annotations_->files.at(file_).path : "";
  inspection_ = status.inspection;
  annotations_ = main_path_of(inspection_.get()).empty() ? nullptr : std::make_unique<Annotations>(*inspection_);
  lines_.invalidate_layout();
  if (!annotations_) return;
  if (is_another) seen_.clear();
  file_ = static_cast<int>(std::ranges::find(annotations_->files, shown, &AnnotatedFile::path) -
                           annotations_->files.begin());
  if (is_another || file_ == std::ssize(annotations_->files)) {
    select({}, SourceDetails::Tab::kKernels);
    has_chosen_line_ = false;
  }
  line_ = std::min(line_, annotations_->files.at(file_).text.line_count());
  unplaced_.clear();
  std::ranges::copy_if(annotations_->problems, std::back_inserter(unplaced_),
                       [](const Remark& problem) { return problem.place.line == 0; });
  go_to_new_remark();
}

void SourceView::go_to_new_remark() {
  std::vector<Remark> remarks = annotations_->problems;
  const bool wants_hints = !has_chosen_line_ && annotations_->verdict.state == CheckVerdict::State::kClean;
  for (const KernelSummary& kernel : annotations_->kernels) {
    std::ranges::copy_if(kernel.hints, std::back_inserter(remarks),
                         [&](const Remark& hint) { return wants_hints && hint.place.line != 0; });
  }
  const auto is_new = [&](const Remark& remark) { return !seen_.contains(identity_of(remark, *annotations_)); };
  if (const auto first = std::ranges::find_if(remarks, is_new); first != remarks.end()) {
    const bool is_hint = first->level == Remark::Level::kHint;
    select(first->place, is_hint ? SourceDetails::Tab::kLine : SourceDetails::Tab::kFolded);
    // An example opens with its lesson, which a hint must not scroll away from someone who is reading it.
    if (is_hint && main_path_of(inspection_.get()).is_relative()) frames_to_follow_line_ = 0;
  }
  // While a check is under way, an old finding may yet come back.
  if (!inspection_->is_checking) seen_.clear();
  for (const Remark& remark : remarks) seen_.insert(identity_of(remark, *annotations_));
}

void SourceView::select(const SourcePlace& place, SourceDetails::Tab details) {
  if (std::exchange(file_, place.file) != place.file) lines_.invalidate_layout();
  line_ = place.line;
  was_line_clicked_ = false;
  details_.show(details);
  // The details take their new height a frame later, which may hide the line again.
  frames_to_follow_line_ = 3;
}

void SourceView::go_to_next_problem() {
  const std::vector<Remark>& problems = annotations_->problems;
  const SourcePlace& place = problems.at(next_problem_++ % problems.size()).place;
  const bool is_there = place.file == file_ && place.line == line_;
  select(is_there ? problems.at(next_problem_++ % problems.size()).place : place, SourceDetails::Tab::kFolded);
}

std::optional<Command> SourceView::edit_command(const Status& status) const {
  if (!status.is_live || !annotations_) return std::nullopt;
  const std::filesystem::path& path = annotations_->files.at(file_).path;
  const auto line = static_cast<double>(std::max(line_, 1));
  if (path.is_absolute()) return Command{Command::Kind::kOpenEditor, path.string(), line};
  return Command{.kind = Command::Kind::kAskSaveSource, .value = file_ == 0 ? line : 1.0};
}

void SourceView::draw_file_chooser(float width) {
  const std::vector<AnnotatedFile>& files = annotations_->files;
  if (files.size() == 1) {
    ImGui::AlignTextToFramePadding();
    label(files.front().name, kTextColor, Font::kStrong);
    tooltip(legible(files.front().path.string()));
    return;
  }
  ImGui::SetNextItemWidth(width);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  // Names are drawn apart, because ImGui would hide whatever follows ## in a label.
  ImDrawList* list = ImGui::GetWindowDrawList();
  const bool is_open = ImGui::BeginCombo("##file", "", ImGuiComboFlags_HeightLarge);
  list->AddText({corner.x + padding.x, corner.y + padding.y}, kTextColor, files.at(file_).name.c_str());
  if (!is_open) return;
  for (int index = 0; index < std::ssize(files); ++index) {
    const bool has_error = std::ranges::any_of(annotations_->problems, [&](const Remark& problem) {
      return problem.place.line != 0 && problem.place.file == index;
    });
    ImGui::PushID(index);
    const float left = ImGui::GetCursorPosX();
    if (ImGui::Selectable("##", index == file_)) select({.file = index});
    ImGui::SameLine(left);
    label(files[index].name, has_error ? kErrorColor : kTextColor);
    ImGui::PopID();
  }
  ImGui::EndCombo();
}

void SourceView::draw_status(const Status& status, float width) {
  const UseFont use(Font::kSmall);
  if (annotations_->problems.empty()) {
    draw_verdict(annotations_->verdict, status, width);
    return;
  }
  ImGui::AlignTextToFramePadding();
  draw_verdict(annotations_->verdict, status, width - scaled(56));
  if (button_at_right(annotations_->problems.size() > 1 ? "Next" : "Show")) go_to_next_problem();
  tooltip("Go to the next error or warning");
}

void SourceView::draw_header(const Status& status, Area area, Commands& commands) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ImGui::GetStyle().WindowPadding.x, 0});  // the toolbar has its own
  const Pane pane("source header", area, kNoScrolling);
  ImGui::PopStyleVar();
  const float width = ImGui::GetContentRegionAvail().x;
  draw_file_chooser(std::min(scaled(260), status.is_live ? width - scaled(110) : width));
  if (const std::optional<Command> edit = edit_command(status)) {
    const bool is_example = edit->kind == Command::Kind::kAskSaveSource;
    const char* offer = width > scaled(400) ? "Save a copy to edit…" : "Save a copy…";
    if (button_at_right(is_example ? offer : "Edit")) commands.push_back(is_example ? Command{edit->kind} : *edit);
    tooltip(is_example ? "Write this source to a file of your own, and run that from now on"
                       : "Open the file in your editor, at the selected line (E, or a double click)");
  }
  if (status.is_live) draw_status(status, width);
  header_height_ = ImGui::GetCursorPosY() + scaled(2);
}

void SourceView::draw_divider(Area area, float shared_width) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  const Pane pane("source divider", area);
  ImGui::PopStyleVar();
  ImGui::InvisibleButton("divider", area.size);
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), kChosenColor);
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left))
    fraction_ = (ImGui::GetIO().DisplaySize.x - ImGui::GetMousePos().x + (area.size.x / 2)) / shared_width;
}

void SourceView::draw(const Status& status, Area area, float shared_width, Commands& commands) {
  const float divider = std::max(scaled(kDividerWidth), 1.0F);
  draw_divider({area.corner, {divider, area.size.y}}, shared_width);
  const auto band = [&](float top, float bottom) {
    return Area{{area.corner.x + divider, area.corner.y + top}, {area.size.x - divider, bottom - top}};
  };
  if (!annotations_) {
    const Pane pane("source header", band(0, area.size.y));
    paragraph(status.is_live ? "There is no source to show yet." : "A plugin does not bring its source along.");
    return;
  }
  const float top = std::min(header_height_, area.size.y / 3);
  draw_header(status, band(0, top), commands);

  const bool has_details = inspection_->results.checked_share() > 0;
  const float bottom =
      area.size.y - (has_details ? std::min(details_.height(), std::floor(kMaxDetailsFraction * area.size.y)) : 0);
  if (frames_to_follow_line_ > 0) {
    --frames_to_follow_line_;
    lines_.reveal(line_, was_line_clicked_);
  }
  if (const auto click = lines_.draw(annotations_->files.at(file_), file_, unplaced_, line_, band(top, bottom))) {
    select(click->place);
    has_chosen_line_ = was_line_clicked_ = true;
    if (const std::optional<Command> edit = edit_command(status); edit && click->is_double) commands.push_back(*edit);
  }
  if (!has_details) return;
  const std::map<int, AnnotatedLine>& known = annotations_->files.at(file_).lines;
  const AnnotatedLine* line = known.contains(line_) ? &known.at(line_) : nullptr;
  if (const auto place = details_.draw(*annotations_, line, line_, band(bottom, area.size.y))) select(*place);
}

}  // namespace kernelscope
