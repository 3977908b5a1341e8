#pragma once

#include <optional>
#include <string>

namespace kernelscope {

/// An OpenGL 3.3 core context, current on this thread for as long as it lives.
class GlContext {
 public:
  GlContext() = default;
  virtual ~GlContext() = default;
  GlContext(const GlContext&) = delete;
  GlContext& operator=(const GlContext&) = delete;

  /// The CUDA device that draws for this context, if one does.
  [[nodiscard]] virtual std::optional<int> cuda_ordinal() const = 0;

 protected:
  /// A subclass's constructor calls this once the context is current.
  static void load_functions();
};

/// These describe the current context.
std::string gl_renderer();
std::string gl_version();
bool gl_is_software();

}  // namespace kernelscope
