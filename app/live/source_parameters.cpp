#include "app/live/source_parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace kernelscope::live {
namespace {

using Type = Declared::Type;

/// Rounded as the parameter's values will be, so that a default at an end of the range lies within it.
Range range_of(const Declared& declared) {
  if (declared.type == Type::kInteger) return {std::ceil(declared.least), std::floor(declared.most)};
  if (declared.type != Type::kFloat) return {declared.least, declared.most};
  return {widen(static_cast<float>(declared.least)), widen(static_cast<float>(declared.most))};
}

}  // namespace

std::string variable_symbol(std::string_view name) { return fmt::format("_ZN9ks_values{}{}E", name.size(), name); }

void require_valid(const Declared& declared) {
  // A slider can handle only half of its type's range.
  constexpr int kMaxInteger = std::numeric_limits<int>::max() / 2;
  const double largest = declared.type == Type::kInteger ? kMaxInteger : 1e37;
  const auto [least, most] = range_of(declared);
  if (!std::isfinite(least + most) || std::max(-least, most) > largest) {
    throw InputError(fmt::format("the range of {} must lie within ±{}", declared.name, largest));
  }
  const bool is_single = declared.type == Type::kFloat || declared.type == Type::kColor;
  for (const double exact : std::span(declared.initial, declared.type == Type::kColor ? 3 : 1)) {
    const double initial = is_single ? widen(static_cast<float>(exact)) : exact;
    if (initial >= least && initial <= most) continue;
    throw InputError(fmt::format("{} starts at {}, outside its range of {} to {}; the order is default, least, most",
                                 declared.name, initial, least, most));
  }
}

void SourceParameters::declare(std::span<const Declared> all, Parameters& parameters) {
  source_parameters_.clear();
  for (const Declared& declared : all) {
    Variable& value = source_parameters_.emplace_back(SourceParameter{declared.name, {}}).value;
    const std::string name = source_parameter_name(declared.name);
    const Range range = range_of(declared);
    const Vec3d initial{declared.initial[0], declared.initial[1], declared.initial[2]};
    const auto add_number = [&](auto number) {
      constexpr double kWideRatio = 1000;
      parameters.add(name, value.emplace<decltype(number)>(number), range, declared.help).is_logarithmic =
          range.min > 0 && range.max >= kWideRatio * range.min;
    };
    switch (declared.type) {
      case Type::kInteger: add_number(static_cast<int>(initial.x)); break;
      case Type::kFloat: add_number(static_cast<float>(initial.x)); break;
      case Type::kDouble: add_number(initial.x); break;
      case Type::kSwitch: parameters.add(name, value.emplace<bool>(initial.x != 0), declared.help); break;
      case Type::kColor: parameters.add_color(name, value.emplace<Vec3f>(initial.as<float>()), range, declared.help);
    }
  }
}

bool SourceParameters::have_changed() const {
  return std::ranges::any_of(source_parameters_,
                             [](const SourceParameter& entry) { return entry.sent != entry.value; });
}

bool SourceParameters::has_values_of(const SourceParameters& other) const {
  return std::ranges::equal(source_parameters_, other.source_parameters_, {}, &SourceParameter::value,
                            &SourceParameter::value);
}

void SourceParameters::send_all(Module& module) {
  for (SourceParameter& entry : source_parameters_) entry.sent.reset();
  send(module);
}

void SourceParameters::send(Module& module) {
  for (SourceParameter& entry : source_parameters_) {
    if (entry.sent == entry.value) continue;
    const auto set = [&](const auto& value) {
      module.set_variable(variable_symbol(entry.name), std::as_bytes(std::span(&value, 1)));
    };
    std::visit(set, entry.value);
    entry.sent = entry.value;
  }
}

}  // namespace kernelscope::live
