#include "app/ui/settings_dialog.h"

#include "app/ui/parts.h"

namespace kernelscope {

void SettingsDialog::draw_contents(const Status& status, Commands& commands) {
  if (status.runner->info().name != question_.demo) close();  // another file has been dropped meanwhile
  if (!is_open()) return;
  const Parameters& parameters = status.runner->parameters();
  paragraph(question_.file.filename().string(), kTextColor, Font::kStrong, width());
  paragraph(question_.text, kDimColor, Font::kBody, width());
  draw_field(parameters.get(question_.parameters.front()).allowed().c_str());
  for (const std::string& name : std::span(question_.parameters).subspan(1))
    draw_parameter(parameters.get(name), width(), commands);
  draw_buttons("Open");
}

bool SettingsDialog::accept(const Status& /*status*/, Commands& commands) {
  if (!typed().empty()) commands.push_back({Command::Kind::kEdit, question_.parameters.front(), typed()});
  commands.push_back({Command::Kind::kOpen, question_.file.string()});
  return true;
}

}  // namespace kernelscope
