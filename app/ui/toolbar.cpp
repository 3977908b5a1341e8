#include <algorithm>
#include <utility>

#include "app/ui/parts.h"

namespace kernelscope {
namespace {

using enum Command::Kind;

constexpr float kGroupGap = 18;
constexpr const char* kMore = "More";

/// One button, or a switch of two.
struct Control {
  std::vector<const char*> labels;
  Command::Kind command;
  std::string help;
  bool is_on = false;  // for a switch, whether the first label is the chosen one
  /// In a narrow window the controls move into the More menu, those with the highest number first. 0 stays.
  int rank = 0;
  bool starts_group = false;
  bool is_disabled = false;

  [[nodiscard]] float gap() const { return starts_group ? scaled(kGroupGap) : ImGui::GetStyle().ItemSpacing.x; }
  [[nodiscard]] float width() const {
    float sum = labels.size() > 1 ? scaled(2) : 0;
    for (const char* text : labels) sum += text_width(text) + (2 * ImGui::GetStyle().FramePadding.x);
    return sum;
  }

  void draw(Commands& commands) const {
    ImGui::BeginDisabled(is_disabled);
    ImGui::PushStyleColor(ImGuiCol_Text, command == kVerify ? kAccentColor : kTextColor);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (i > 0) ImGui::SameLine(0, scaled(2));
      const bool is_chosen = is_on == (i == 0);
      if (chip(labels[i], is_chosen) && (labels.size() == 1 || !is_chosen)) commands.push_back({command});
      tooltip(help);
    }
    ImGui::PopStyleColor();
    ImGui::EndDisabled();
  }
};

std::vector<Control> left_controls(const Status& status) {
  const Frame& frame = status.runner->frame();
  const std::string& why_no_gpu = cuda_inventory().why_none;
  return {{{"Pause"}, kTogglePause, "Pause or resume (Space)", status.is_paused},
          {{"Step"}, kStep, "Advance by one frame (N)", false, 4},
          {{"Restart"}, kRestart, "Start again with these settings (R)", false, 3},
          {{"Tuned", "Simple"},
           kToggleKernel,
           "The fast kernel, or the plain one to read first (K)",
           frame.kernel == Kernel::kTuned,
           2,
           true,
           !status.runner->info().has_two_kernels},
          {{"GPU", "CPU"},
           kToggleDevice,
           why_no_gpu.empty() ? "Where the kernels run; the CPU gets smaller sizes (G)" : "No GPU: " + why_no_gpu,
           frame.device.is_gpu(),
           5,
           true,
           !why_no_gpu.empty()},
          {{"Vsync"}, kToggleVsync, "Hold the frame rate to the display's (Y)", status.has_vsync, 8, true}};
}

std::vector<Control> right_controls(const Status& status, bool shows_source) {
  return {{{"Source"}, kToggleSource, "Show or hide the kernels' source code (C)", shows_source, 1},
          {{"Verify"}, kVerify, "Check what is on screen against the independent reference (V)"},
          {{"Screenshot"}, kScreenshot, "Save the window as a PNG in the current folder (S)", false, 6},
          {{"Record"},
           kToggleRecording,
           "Record the view as an MP4 in the current folder, at 60 frames a second (M)",
           status.is_recording,
           7},
          {{"Help"}, kToggleHelp, "Keys and gestures (H)"}};
}

/// The width of the controls up to `last_rank`, with a gap before each.
float width_of(const std::vector<Control>& controls, int last_rank) {
  float sum = 0;
  for (const Control& control : controls) sum += control.rank <= last_rank ? control.gap() + control.width() : 0;
  return sum;
}

void draw_more_menu(const std::vector<Control>& left, const std::vector<Control>& right, int last_rank,
                    Commands& commands) {
  ImGui::SameLine();
  if (chip(kMore, ImGui::IsPopupOpen(kMore))) ImGui::OpenPopup(kMore);
  ImGui::SetNextWindowPos(ImGui::GetItemRectMax(), ImGuiCond_Always, {1, 0});
  if (!ImGui::BeginPopup(kMore, ImGuiWindowFlags_NoMove)) return;
  const std::size_t before = commands.size();
  for (const std::vector<Control>* side : {&left, &right}) {
    for (const Control& control : *side) {
      if (control.rank > last_rank) control.draw(commands);
    }
  }
  if (commands.size() > before) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace

void draw_toolbar(const Status& status, bool shows_source, Area area, Commands& commands) {
  constexpr int kMaxRank = 8;
  const Pane pane("toolbar", area, kNoScrolling);
  const std::vector<Control> left = left_controls(status);
  const std::vector<Control> right = right_controls(status, shows_source);
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float available = ImGui::GetContentRegionAvail().x + gap;
  const auto right_width = [&](int last_rank) {
    return width_of(right, last_rank) + (last_rank < kMaxRank ? gap + Control{{kMore}, kDismiss}.width() : 0);
  };
  int last_rank = kMaxRank;
  while (last_rank > 0 && width_of(left, last_rank) + right_width(last_rank) > available) --last_rank;

  float extra_gap = std::max(available - width_of(left, last_rank) - right_width(last_rank), 0.0F);
  for (const std::vector<Control>* side : {&left, &right}) {
    for (const Control& control : *side) {
      if (control.rank > last_rank) continue;
      if (&control != left.data())
        ImGui::SameLine(0, control.gap() + (side == &right ? std::exchange(extra_gap, 0.0F) : 0));
      control.draw(commands);
    }
  }
  if (last_rank < kMaxRank) draw_more_menu(left, right, last_rank, commands);
}

}  // namespace kernelscope
