#include "app/ui/file_dialog.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include "app/core/names.h"
#include "app/os/file.h"
#include "app/ui/widgets.h"

namespace kernelscope {
namespace {

/// Whether the extension is meant as a file format, unlike the ".5" of "run 1.5".
bool is_format_extension(const std::string& extension) {
  return extension.size() > 1 && extension.size() <= 6 && std::isalpha(static_cast<unsigned char>(extension[1])) != 0 &&
         extension.find(' ') == std::string::npos;
}

}  // namespace

void FileDialog::ask(std::vector<Format> formats, const std::string& name) {
  formats_ = std::move(formats);
  to_replace_.clear();
  warning_.clear();
  open(name);
  enter(folder_);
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
  const float height = std::clamp(ImGui::GetIO().DisplaySize.y - scaled(230), scaled(40), scaled(280));
  if (!ImGui::BeginListBox("##entries", {width(), height})) return;
  std::optional<Entry> clicked;
  for (const Entry& entry : entries_) {
    // The name is drawn apart, because ImGui would hide whatever follows ## in a label.
    ImGui::PushID(&entry);
    const float left = ImGui::GetCursorPosX();
    if (ImGui::Selectable("##", entry.name == typed(), ImGuiSelectableFlags_DontClosePopups)) clicked = entry;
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
  if (clicked->name == typed()) confirm();  // a second click opens it
  set_typed(clicked->name);
}

void FileDialog::draw_formats() {
  for (const Format& format : formats_) {
    if (&format != formats_.data()) ImGui::SameLine(0, scaled(2));
    const bool is_preset = format.answer == Command::Kind::kSavePreset;
    if (chip(is_preset ? "Preset" : format.extension.c_str(), extension_of(typed()) == format.extension))
      set_typed(std::filesystem::path(typed()).replace_extension(format.extension).string());
  }
}

void FileDialog::draw_contents(const Status& /*status*/, Commands& /*commands*/) {
  label(is_saving() ? "Save as" : "Open a file or a preset", kTextColor, Font::kStrong);
  paragraph(folder_.string(), kDimColor, Font::kSmall, width());
  draw_entries();
  draw_field("A name, or a whole path");
  if (formats_.size() > 1) draw_formats();
  if (!warning_.empty()) paragraph(warning_, kAmberColor, Font::kBody, width());
  draw_buttons(is_saving() ? "Save" : "Open");
}

bool FileDialog::accept(const Status& /*status*/, Commands& commands) {
  std::filesystem::path path = folder_ / typed();
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    enter(path);
    set_typed("");
    return false;
  }
  if (!is_saving()) {
    commands.push_back({Command::Kind::kOpen, path.string()});
    return true;
  }
  if (!is_format_extension(extension_of(path))) path += formats_.front().extension;
  const auto format = std::ranges::find(formats_, extension_of(path), &Format::extension);
  if (format == formats_.end()) {
    std::vector<std::string> extensions;
    std::ranges::transform(formats_, std::back_inserter(extensions), &Format::extension);
    warning_ = "The name must end in " + list_of(extensions) + ".";
    return false;
  }
  if (std::filesystem::exists(path, ignored) && std::exchange(to_replace_, path) != path) {
    warning_ = path.filename().string() + " exists. Save again to replace it.";
    return false;
  }
  commands.push_back({format->answer, path.string()});
  return true;
}

}  // namespace kernelscope
