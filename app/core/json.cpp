#include "app/core/json.h"

namespace kernelscope {

Json json_of(const Parameter& parameter, const Value& value) {
  if (const auto* vector = std::get_if<Vec3d>(&value)) return {vector->x, vector->y, vector->z};
  if (const auto* interval = std::get_if<Range>(&value)) return {interval->min, interval->max};
  if (const auto* choice = std::get_if<std::string>(&value)) return *choice;
  if (parameter.type == Parameter::Type::kInteger) return static_cast<std::int64_t>(std::get<double>(value));
  return std::get<double>(value);
}

std::string text_of(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace kernelscope
