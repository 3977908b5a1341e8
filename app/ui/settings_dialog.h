#pragma once

#include "app/ui/dialog.h"

namespace kernelscope {

/// Asks for the settings that a file needs, such as a raw volume's size, and then opens it again.
class SettingsDialog final : public Dialog {
 public:
  SettingsDialog() : Dialog("settings dialog") {}

  void ask(const Question& question) {
    question_ = question;
    open("");
  }

 private:
  void draw_contents(const Status& status, Commands& commands) override;
  bool accept(const Status& status, Commands& commands) override;

  Question question_;
};

}  // namespace kernelscope
