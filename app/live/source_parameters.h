// A live file's own parameters.
#pragma once

#include <deque>

#include "app/core/parameters.h"
#include "app/live/module.h"

namespace kernelscope::live {

/// Throws InputError for a range or a default that makes no sense.
void require_valid(const Declared& declared);

class SourceParameters {
 public:
  /// Declares the parameters in `all`, replacing any that were declared before.
  void declare(std::span<const Declared> all, Parameters& parameters);
  /// Sends the module the values that have changed since they were last sent.
  void send(Module& module);
  [[nodiscard]] bool have_changed() const;
  /// Sends every value, for a module that has not had them before.
  void send_all(Module& module);
  [[nodiscard]] bool has_values_of(const SourceParameters& other) const;

 private:
  using Variable = std::variant<int, float, double, bool, Vec3f>;  // laid out as the file's own variable is

  struct SourceParameter {
    std::string name;
    Variable value;
    std::optional<Variable> sent{};
  };

  std::deque<SourceParameter> source_parameters_;
};

/// The symbol name of a parameter's variable, which is in the namespace that the prelude uses for parameters.
std::string variable_symbol(std::string_view name);

}  // namespace kernelscope::live
