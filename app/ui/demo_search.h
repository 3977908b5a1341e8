#pragma once

#include "app/ui/dialog.h"

namespace kernelscope {

/// The demos that `text` names or describes, in any letter case. Those whose names begin with it come first.
std::vector<const DemoInfo*> demos_matching(std::span<const DemoInfo> demos, std::string_view text);

/// Chooses a demo by a part of its name or its summary.
class DemoSearch final : public Dialog {
 public:
  DemoSearch() : Dialog("demo search") {}

  void ask() { open(""); }

 private:
  void draw_contents(const Status& status, Commands& commands) override;
  bool accept(const Status& status, Commands& commands) override;
};

}  // namespace kernelscope
