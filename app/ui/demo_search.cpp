#include "app/ui/demo_search.h"

#include <algorithm>

#include "app/os/text.h"
#include "app/ui/widgets.h"

namespace kernelscope {

std::vector<const DemoInfo*> demos_matching(std::span<const DemoInfo> demos, std::string_view text) {
  const std::string wanted = lower_case(trimmed(text));
  const auto place_in = [&](const DemoInfo* demo) { return lower_case(demo->name + " " + demo->summary).find(wanted); };
  std::vector<const DemoInfo*> found;
  for (const DemoInfo& demo : demos) {
    if (place_in(&demo) != std::string::npos) found.push_back(&demo);
  }
  std::ranges::stable_sort(
      found, {}, [&](const DemoInfo* demo) { return lower_case(demo->name) == wanted ? 0 : place_in(demo) + 1; });
  return found;
}

void DemoSearch::draw_contents(const Status& status, Commands& commands) {
  label("Go to a demo", kTextColor, Font::kStrong);
  draw_field("A part of its name, or of what it does; Enter takes the first");
  if (!ImGui::BeginListBox("##found", {width(), std::min(scaled(280), ImGui::GetIO().DisplaySize.y / 2)})) return;
  for (bool is_first = true; const DemoInfo* demo : demos_matching(status.demos, typed())) {
    ImGui::PushID(demo);
    const float left = ImGui::GetCursorPosX();
    if (ImGui::Selectable("##", false, ImGuiSelectableFlags_DontClosePopups)) {
      commands.push_back({Command::Kind::kSelectDemo, demo->name});
      close();
    }
    ImGui::SameLine(left);
    label(demo->name, std::exchange(is_first, false) ? kAccentColor : kTextColor);
    ImGui::SameLine(left + scaled(110));
    label(demo->summary, kDimColor);
    ImGui::PopID();
  }
  ImGui::EndListBox();
}

bool DemoSearch::accept(const Status& status, Commands& commands) {
  const std::vector<const DemoInfo*> found = demos_matching(status.demos, typed());
  if (!found.empty()) commands.push_back({Command::Kind::kSelectDemo, found.front()->name});
  return !found.empty();
}

}  // namespace kernelscope
