// A parameter is declared once. Its widget, flag, help line, preset entry and range check all come from that.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "app/core/value.h"

namespace kernelscope {

/// A parameter's name and a value for it, as text.
using Setting = std::pair<std::string, std::string>;

class Parameter {
 public:
  enum class Type : std::uint8_t { kInteger, kNumber, kChoice, kVector, kColor, kInterval, kText };

  std::string name;
  std::string help;
  Type type = Type::kNumber;
  Range range;
  std::vector<std::string> choices;
  bool is_logarithmic = false;
  bool is_view = false;
  /// The group of a parameter that the host adds to a demo. It is kNo for those that the demo declares.
  enum class Shared : std::uint8_t { kNo, kCamera, kFraming } shared = Shared::kNo;
  bool is_reset_by_file = false;
  bool can_remove_camera = false;  // some of its choices show a flat picture, so the demo needs pan and zoom too
  bool is_switch = false;          // a choice of off and on
  /// For a text parameter: when a file with this extension is dropped on the window, it becomes the value.
  std::string extension;

  /// Spreads the slider over orders of magnitude.
  Parameter& logarithmic();
  /// Marks it as a setting of the view, which is shown, saved and reset together with the camera.
  Parameter& view(Shared group = Shared::kNo);
  /// Marks a parameter that selects a built-in input, so that opening a file resets it.
  Parameter& reset_by_file();
  /// Sets a smaller default for drawing or timing on the CPU. Switching to the CPU also resets any larger value.
  Parameter& on_cpu(double smaller);
  /// Computes the default from other parameters, which must be declared before this one.
  Parameter& default_from(std::function<Value()> rule);
  /// Computes the part of the range that the slider covers, for a number whose useful values depend on the input.
  Parameter& slider_from(std::function<Range()> rule);

  /// Its name as the user sees it.
  [[nodiscard]] std::string_view label() const;
  [[nodiscard]] Range slider_range() const { return slider_rule_ ? slider_rule_() : range; }
  [[nodiscard]] bool has_range() const { return type != Type::kChoice && type != Type::kText; }
  [[nodiscard]] Value value() const { return get_(); }
  [[nodiscard]] const Value& default_value() const { return default_; }
  [[nodiscard]] std::optional<double> cpu_size() const { return cpu_size_; }
  /// Whether the user chose the value; if not, it follows the default.
  [[nodiscard]] bool is_chosen() const { return is_chosen_; }
  [[nodiscard]] const char* type_name() const;
  /// Such as "2 to 4096" or "points, wires or surface".
  [[nodiscard]] std::string allowed() const;

 private:
  friend class Parameters;

  [[nodiscard]] Value parse(std::string_view text) const;

  std::function<Value()> get_;
  std::function<void(const Value&)> put_;
  std::function<Value()> default_rule_;
  std::function<Range()> slider_rule_;
  std::string text_form_;
  Value default_;
  std::optional<double> cpu_size_;
  bool is_chosen_ = false;
};

/// Binds names to a demo's members. A member's value when it is declared is its default.
class Parameters {
 public:
  Parameter& add(std::string name, int& member, Range range, std::string help);
  /// Values are limited to 2⁵³, because they pass through a double.
  Parameter& add(std::string name, std::int64_t& member, Range range, std::string help);
  Parameter& add(std::string name, float& member, Range range, std::string help);
  Parameter& add(std::string name, double& member, Range range, std::string help);
  /// On the command line, its bare name turns it on.
  Parameter& add(std::string name, bool& member, std::string help);
  /// `range` holds for each component.
  Parameter& add(std::string name, Vec3f& member, Range range, std::string help);
  /// Calls `changed` after each change.
  Parameter& add(std::string name, Vec3d& member, Range range, std::string help, std::function<void()> changed);
  Parameter& add_color(std::string name, Vec3f& member, Range range, std::string help);
  /// `range` holds for both ends.
  Parameter& add(std::string name, Range& member, Range range, std::string help);
  /// `form` tells the user what to type, and `require` throws InputError for anything else.
  Parameter& add_text(std::string name, std::string& member, std::string form,
                      std::function<void(std::string_view)> require, std::string help);

  /// `choices` name the enumerators, which count from 0.
  template <typename Enum>
    requires std::is_enum_v<Enum>
  Parameter& add(std::string name, Enum& member, std::vector<std::string> choices, std::string help) {
    return add_choice(
        std::move(name), [&member] { return static_cast<std::size_t>(member); },
        [&member](std::size_t index) { member = static_cast<Enum>(index); }, std::move(choices), std::move(help));
  }

  /// The window greys the named parameters while `rule` returns true. Use it for those that sometimes have no effect,
  /// such as the size of a built-in input once a file is open. They keep their values.
  void hide_while(const std::function<bool()>& rule, const std::vector<std::string>& names);
  [[nodiscard]] bool has_no_effect(const Parameter& parameter) const;

  /// Every new value is validated here. Throws InputError, changing nothing, for an unknown name or a bad value.
  void set(std::string_view name, const Value& value);
  void set(const Setting& setting);
  /// As set(), for a widget: parameters whose default follows this one go back to that default.
  void edit(std::string_view name, const Value& value);
  /// Calls `change`, and then resets every parameter whose default is different as a result.
  void following(const std::function<void()>& change);
  void reset(std::string_view name);
  /// Brings up to date every parameter that the user has not chosen.
  void follow_defaults();
  /// Makes the on_cpu() sizes the defaults.
  void use_cpu_sizes();
  /// Resets whatever is above its on_cpu() size, and returns those values.
  std::vector<Setting> lower_to_cpu_sizes();

  [[nodiscard]] const std::deque<Parameter>& all() const { return parameters_; }
  [[nodiscard]] const Parameter& get(std::string_view name) const;
  /// What the user chose; setting these on a new instance gives the same state.
  [[nodiscard]] std::vector<Setting> chosen() const;
  /// Makes `settings` the only chosen values.
  void restore(const std::vector<Setting>& settings);
  /// Removes all but the first `count`.
  void keep_first(std::size_t count) { parameters_.resize(count); }

 private:
  Parameter& declare(std::string name, Parameter::Type type, Range range, std::string help, std::function<Value()> get,
                     std::function<void(const Value&)> put);
  Parameter& add_choice(std::string name, std::function<std::size_t()> get, std::function<void(std::size_t)> put,
                        std::vector<std::string> choices, std::string help);
  [[nodiscard]] std::size_t index_of(std::string_view name) const;

  std::deque<Parameter> parameters_;  // add() hands out references, which a vector would invalidate
  bool uses_cpu_sizes_ = false;
  std::map<std::string, std::function<bool()>> hiding_rules_;
};

}  // namespace kernelscope
