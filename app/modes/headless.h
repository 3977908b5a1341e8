// What the modes without a window share.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "app/cli/options.h"
#include "app/core/json.h"
#include "app/core/runner.h"

namespace kernelscope {

enum class GlNeed : std::uint8_t { kNone, kIfThereIsOne, kRequired };

/// A device and, as far as needed, a GL context. Runners and GL objects must be destroyed before it is.
class Headless {
 public:
  /// Tells the user if a GPU is idle or takes the slow route.
  Headless(const Options& options, GlNeed need);

  [[nodiscard]] const Machine& machine() const { return machine_; }
  /// Empty unless a context was wanted and there is none.
  [[nodiscard]] const std::string& why_no_gl() const { return why_no_gl_; }
  [[nodiscard]] std::unique_ptr<Runner> make_runner(const DemoInfo& demo, Sizes sizes) const;
  /// The keys that every mode's JSON begins with.
  [[nodiscard]] Json json() const;
  /// The same as a line of text.
  [[nodiscard]] std::string heading() const;

 private:
  const Options* options_;
  std::unique_ptr<GlContext> context_;
  std::string why_no_gl_;
  Machine machine_;
};

}  // namespace kernelscope
