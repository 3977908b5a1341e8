#include "app/core/json.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

Json json_of(const Parameter& parameter, const Value& value) {
  if (const auto* vector = std::get_if<Vec3d>(&value)) return {vector->x, vector->y, vector->z};
  if (const auto* interval = std::get_if<Range>(&value)) return {interval->min, interval->max};
  if (const auto* choice = std::get_if<std::string>(&value)) return *choice;
  if (parameter.type == Parameter::Type::kInteger) return static_cast<std::int64_t>(std::get<double>(value));
  return std::get<double>(value);
}

Json parse_json(std::string_view text) {
  constexpr int kMaxJsonDepth = 8;
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kMaxJsonDepth) throw InputError("it is nested too deeply");
    return true;
  };
  return Json::parse(text, limit_depth, true, /*ignore_comments=*/true);
}

std::string reason_in(const Json::exception& error) {
  const std::string_view message = error.what();
  return std::string(message.substr(message.find("] ") + 2));
}

std::string text_of(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace kernelscope
