#include "app/ui/file_dialog.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "app/os/file.h"
#include "app/ui/widgets.h"

namespace kernelscope {
namespace {

constexpr float kWidth = 520;
constexpr float kListHeight = 280;
constexpr const char* kPopup = "file dialog";
// ImGui takes two or three frames to focus a field. All input waits meanwhile, so it must not wait for ever.
constexpr int kMostFramesToFocus = 5;

}  // namespace

void FileDialog::ask_to_open() { open(Command::Kind::kOpen, ""); }

void FileDialog::ask_to_save(Command::Kind answer, const std::string& suggested_name) { open(answer, suggested_name); }

void FileDialog::open(Command::Kind answer, const std::string& name) {
  is_open_ = true;
  frames_to_focus_ = kMostFramesToFocus;
  answer_ = answer;
  extension_ = extension_of(name);
  is_confirmed_ = false;
  to_replace_.clear();
  set_name(name);
  enter(folder_);
}

void FileDialog::set_name(const std::string& name) {
  name_ = {};
  name.copy(name_.data(), name_.size() - 1);
}

void FileDialog::enter(const std::filesystem::path& folder) {
  std::error_code error;  // a folder that cannot be read shows as empty
  folder_ = std::filesystem::absolute(folder, error).lexically_normal();
  entries_ = {{.name = ".."}};
  for (std::filesystem::directory_iterator entry(folder_, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (!name.starts_with('.')) entries_.push_back({.is_file = !entry->is_directory(error), .name = name});
  }
  std::sort(entries_.begin() + 1, entries_.end());
}

void FileDialog::draw_entries() {
  if (!ImGui::BeginListBox("##entries", {scaled(kWidth), scaled(kListHeight)})) return;
  std::optional<Entry> clicked;
  for (const Entry& entry : entries_) {
    // The name is drawn apart, because ImGui would hide whatever follows ## in a label.
    ImGui::PushID(&entry);
    const float left = ImGui::GetCursorPosX();
    if (ImGui::Selectable("##", entry.name == name_.data(), ImGuiSelectableFlags_DontClosePopups)) clicked = entry;
    ImGui::SameLine(left);
    label(entry.is_file ? entry.name : entry.name + "/", entry.is_file ? kTextColor : kBlueColor);
    ImGui::PopID();
  }
  ImGui::EndListBox();
  if (!clicked) return;
  if (!clicked->is_file) {
    enter(folder_ / clicked->name);
    return;
  }
  is_confirmed_ = clicked->name == name_.data();  // a second click opens it
  set_name(clicked->name);
}

void FileDialog::draw_name() {
  ImGui::SetNextItemWidth(scaled(kWidth));
  if (frames_to_focus_ == kMostFramesToFocus) ImGui::SetKeyboardFocusHere();
  ImGui::InputTextWithHint("##name", "A name, or a whole path", name_.data(), name_.size());
  if (awaits_focus()) frames_to_focus_ = ImGui::IsItemActive() ? 0 : frames_to_focus_ - 1;
}

void FileDialog::accept(Commands& commands) {
  std::filesystem::path path = folder_ / name_.data();
  std::error_code ignored;
  frames_to_focus_ = kMostFramesToFocus;
  if (std::filesystem::is_directory(path, ignored)) {
    enter(path);
    set_name("");
    return;
  }
  if (is_saving() && extension_of(path) != extension_) path += extension_;
  if (is_saving() && std::filesystem::exists(path, ignored) && std::exchange(to_replace_, path) != path) return;
  commands.push_back({answer_, path.string()});
  close();
}

void FileDialog::draw(Commands& commands) {
  if (is_open_ && !ImGui::IsPopupOpen(kPopup)) ImGui::OpenPopup(kPopup);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal(kPopup, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize)) {
    frames_to_focus_ = 0;
    return;
  }
  label(is_saving() ? "Save as " + extension_ : "Open a file or a preset", kTextColor, Font::kStrong);
  paragraph(folder_.string(), kDimColor, Font::kSmall, scaled(kWidth));
  draw_entries();
  draw_name();
  if (!to_replace_.empty()) label(to_replace_.filename().string() + " exists. Save again to replace it.", kAmberColor);
  if (chip(is_saving() ? "Save" : "Open", true)) confirm();
  ImGui::SameLine();
  if (chip("Cancel", false)) close();
  if (std::exchange(is_confirmed_, false)) accept(commands);
  if (!is_open_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace kernelscope
