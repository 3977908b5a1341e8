#include "app/ui/dialog.h"

#include <algorithm>
#include <utility>

#include "app/ui/widgets.h"

namespace kernelscope {
namespace {

// ImGui takes two or three frames to focus a field. All input waits meanwhile, so it must not wait for ever.
constexpr int kMaxFramesToFocus = 5;

}  // namespace

float Dialog::width() { return std::clamp(ImGui::GetIO().DisplaySize.x - scaled(48), scaled(100), scaled(520)); }

void Dialog::open(const std::string& text) {
  is_open_ = true;
  is_confirmed_ = false;
  set_typed(text);
  frames_to_focus_ = kMaxFramesToFocus;
}

void Dialog::set_typed(const std::string& text) {
  text_ = {};
  text.copy(text_.data(), text_.size() - 1);
}

void Dialog::draw_field(const char* hint) {
  ImGui::SetNextItemWidth(width());
  if (frames_to_focus_ == kMaxFramesToFocus) ImGui::SetKeyboardFocusHere();
  ImGui::InputTextWithHint("##typed", hint, text_.data(), text_.size());
  if (awaits_focus()) frames_to_focus_ = ImGui::IsItemActive() ? 0 : frames_to_focus_ - 1;
}

void Dialog::draw_buttons(const char* confirming) {
  if (chip(confirming, true)) confirm();
  ImGui::SameLine();
  if (chip("Cancel", false)) close();
}

void Dialog::draw(const Status& status, Commands& commands) {
  if (is_open_ && !ImGui::IsPopupOpen(name_)) ImGui::OpenPopup(name_);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal(name_, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize)) {
    frames_to_focus_ = 0;
    return;
  }
  draw_contents(status, commands);
  if (std::exchange(is_confirmed_, false)) {
    frames_to_focus_ = kMaxFramesToFocus;
    if (accept(status, commands)) close();
  }
  if (!is_open_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace kernelscope
