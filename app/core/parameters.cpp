#include "app/core/parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "app/core/names.h"
#include "app/core/setup.h"
#include "app/os/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

Parameter& Parameter::logarithmic() {
  is_logarithmic = true;
  return *this;
}

Parameter& Parameter::view(Shared group) {
  shared = group;
  is_view = true;
  return *this;
}

Parameter& Parameter::reset_by_file() {
  is_reset_by_file = true;
  return *this;
}

Parameter& Parameter::on_cpu(double smaller) {
  cpu_size_ = smaller;
  return *this;
}

Parameter& Parameter::default_from(std::function<Value()> rule) {
  default_rule_ = std::move(rule);
  put_(default_rule_());
  default_ = get_();
  return *this;
}

Parameter& Parameter::slider_from(std::function<Range()> rule) {
  slider_rule_ = std::move(rule);
  return *this;
}

const char* Parameter::type_name() const {
  constexpr std::array kNames{"integer", "number", "choice", "vector", "color", "interval", "text"};
  return kNames.at(static_cast<std::size_t>(type));
}

std::string Parameter::allowed() const {
  if (type == Type::kChoice) return list_of(choices);
  if (type == Type::kText) return text_form_;
  const std::string span = fmt::format("{} to {}", range.min, range.max);
  if (type == Type::kVector) return "x,y,z, each " + span;
  if (type == Type::kInterval) return "low,high, each " + span;
  return type == Type::kColor ? "r,g,b, each " + span : span;
}

Value Parameter::parse(std::string_view text) const {
  if (is_switch && (text.empty() || text == "true")) text = "on";
  if (is_switch && text == "false") text = "off";
  switch (type) {
    case Type::kInteger: return static_cast<double>(parse_integer(name, text, range));
    case Type::kNumber: return parse_number(name, text, range);
    case Type::kChoice: return choices[pick_choice(name, text, choices)];
    case Type::kInterval: return parse_interval(name, text, range);
    case Type::kText: return std::string(trimmed(text));
    default: return parse_vector(name, text, range);
  }
}

std::string_view Parameter::label() const { return bare_name(name); }

Parameter& Parameters::declare(std::string name, Parameter::Type type, Range range, std::string help,
                               std::function<Value()> get, std::function<void(const Value&)> put) {
  if (std::ranges::count(parameters_, name, &Parameter::name) != 0) {
    throw std::logic_error(fmt::format("cannot declare the parameter '{}': the name is taken", name));
  }
  Parameter& parameter = parameters_.emplace_back();
  parameter.name = std::move(name);
  parameter.help = std::move(help);
  parameter.type = type;
  parameter.range = range;
  parameter.default_ = get();
  parameter.get_ = std::move(get);
  parameter.put_ = std::move(put);
  return parameter;
}

Parameter& Parameters::add(std::string name, int& member, Range range, std::string help) {
  return declare(
      std::move(name), Parameter::Type::kInteger, range, std::move(help),
      [&member] { return static_cast<double>(member); },
      [&member](const Value& value) { member = static_cast<int>(std::get<double>(value)); });
}

Parameter& Parameters::add(std::string name, std::int64_t& member, Range range, std::string help) {
  return declare(
      std::move(name), Parameter::Type::kInteger, range, std::move(help),
      [&member] { return static_cast<double>(member); },
      [&member](const Value& value) { member = static_cast<std::int64_t>(std::get<double>(value)); });
}

Parameter& Parameters::add(std::string name, float& member, Range range, std::string help) {
  return declare(
      std::move(name), Parameter::Type::kNumber, range, std::move(help), [&member] { return widen(member); },
      [&member](const Value& value) { member = static_cast<float>(std::get<double>(value)); });
}

Parameter& Parameters::add(std::string name, double& member, Range range, std::string help) {
  return declare(
      std::move(name), Parameter::Type::kNumber, range, std::move(help), [&member] { return member; },
      [&member](const Value& value) { member = std::get<double>(value); });
}

Parameter& Parameters::add(std::string name, bool& member, std::string help) {
  Parameter& parameter = add_choice(
      std::move(name), [&member] { return static_cast<std::size_t>(member); },
      [&member](std::size_t index) { member = index != 0; }, {"off", "on"}, std::move(help));
  parameter.is_switch = true;
  return parameter;
}

Parameter& Parameters::add(std::string name, Vec3f& member, Range range, std::string help) {
  return declare(
      std::move(name), Parameter::Type::kVector, range, std::move(help), [&member] { return widen(member); },
      [&member](const Value& value) { member = std::get<Vec3d>(value).as<float>(); });
}

Parameter& Parameters::add(std::string name, Vec3d& member, Range range, std::string help,
                           std::function<void()> changed) {
  return declare(
      std::move(name), Parameter::Type::kVector, range, std::move(help), [&member] { return member; },
      [&member, changed = std::move(changed)](const Value& value) {
        member = std::get<Vec3d>(value);
        changed();
      });
}

Parameter& Parameters::add_color(std::string name, Vec3f& member, Range range, std::string help) {
  Parameter& parameter = add(std::move(name), member, range, std::move(help));
  parameter.type = Parameter::Type::kColor;
  return parameter;
}

Parameter& Parameters::add(std::string name, Range& member, Range range, std::string help) {
  return declare(
      std::move(name), Parameter::Type::kInterval, range, std::move(help), [&member] { return member; },
      [&member](const Value& value) { member = std::get<Range>(value); });
}

Parameter& Parameters::add_text(std::string name, std::string& member, std::string form,
                                std::function<void(std::string_view)> require, std::string help) {
  Parameter& parameter = declare(
      std::move(name), Parameter::Type::kText, {}, std::move(help), [&member] { return member; },
      [&member, require = std::move(require)](const Value& value) {
        require(std::get<std::string>(value));
        member = std::get<std::string>(value);
      });
  parameter.text_form_ = std::move(form);
  return parameter;
}

Parameter& Parameters::add_choice(std::string name, std::function<std::size_t()> get,
                                  std::function<void(std::size_t)> put, std::vector<std::string> choices,
                                  std::string help) {
  auto get_name = [choices, get = std::move(get)] { return choices.at(get()); };
  auto put_name = [name, choices, put = std::move(put)](const Value& value) {
    put(pick_choice(name, std::get<std::string>(value), choices));
  };
  Parameter& parameter =
      declare(std::move(name), Parameter::Type::kChoice, {}, std::move(help), std::move(get_name), std::move(put_name));
  parameter.choices = std::move(choices);
  return parameter;
}

std::size_t Parameters::index_of(std::string_view name) const {
  const auto found = std::ranges::find(parameters_, name, &Parameter::name);
  if (found != parameters_.end()) return static_cast<std::size_t>(found - parameters_.begin());
  std::vector<std::string_view> known;
  std::ranges::transform(parameters_, std::back_inserter(known), &Parameter::name);
  if (is_source_parameter(name)) {
    std::erase_if(known, std::not_fn(is_source_parameter));
    throw InputError(fmt::format("the file has no parameter '{}'{}", bare_name(name),
                                 known.empty() ? "" : fmt::format("; did you mean --{}?", nearest_name(name, known))));
  }
  throw InputError(unknown_flag(name, known));
}

const Parameter& Parameters::get(std::string_view name) const { return parameters_[index_of(name)]; }

void Parameters::set(const Setting& setting) {
  Parameter& parameter = parameters_[index_of(setting.first)];
  parameter.put_(parameter.parse(setting.second));
  parameter.is_chosen_ = true;
  follow_defaults();
}

void Parameters::set(std::string_view name, const Value& value) { set(Setting{name, to_text(value)}); }

void Parameters::hide_while(const std::function<bool()>& rule, const std::vector<std::string>& names) {
  for (const std::string& name : names) hiding_rules_[get(name).name] = rule;
}

bool Parameters::has_no_effect(const Parameter& parameter) const {
  const auto found = hiding_rules_.find(parameter.name);
  return found != hiding_rules_.end() && found->second();
}

void Parameters::edit(std::string_view name, const Value& value) {
  following([&] { set(name, value); });
}

void Parameters::following(const std::function<void()>& change) {
  std::vector<Value> old_defaults;
  old_defaults.reserve(parameters_.size());
  for (const Parameter& parameter : parameters_) old_defaults.push_back(parameter.default_);
  change();
  follow_defaults();
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    if (parameters_[i].default_ != old_defaults[i]) reset(parameters_[i].name);
  }
}

void Parameters::reset(std::string_view name) {
  parameters_[index_of(name)].is_chosen_ = false;
  follow_defaults();
}

void Parameters::follow_defaults() {
  for (Parameter& parameter : parameters_) {
    if (parameter.default_rule_) parameter.default_ = parameter.default_rule_();
    if (uses_cpu_sizes_ && parameter.cpu_size_) parameter.default_ = *parameter.cpu_size_;
    if (!parameter.is_chosen_) parameter.put_(parameter.default_);
  }
}

void Parameters::use_cpu_sizes() {
  uses_cpu_sizes_ = true;
  follow_defaults();
}

std::vector<Setting> Parameters::lower_to_cpu_sizes() {
  std::vector<Setting> lowered;
  for (Parameter& parameter : parameters_) {
    if (!parameter.cpu_size_ || std::get<double>(parameter.value()) <= *parameter.cpu_size_) continue;
    lowered.emplace_back(parameter.name, to_text(parameter.value()));
    parameter.is_chosen_ = false;
  }
  use_cpu_sizes();
  return lowered;
}

std::vector<Setting> Parameters::chosen() const {
  std::vector<Setting> settings;
  for (const Parameter& parameter : parameters_) {
    if (parameter.is_chosen_) settings.emplace_back(parameter.name, to_text(parameter.value()));
  }
  return settings;
}

void Parameters::restore(const std::vector<Setting>& settings) {
  for (Parameter& parameter : parameters_) parameter.is_chosen_ = false;
  follow_defaults();
  for (const Setting& setting : settings) set(setting);
}

}  // namespace kernelscope
