#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "app/core/parameters.h"

namespace kernelscope {

using Json = nlohmann::ordered_json;

/// A whole number for an integer parameter; an array for a vector or colour.
Json json_of(const Parameter& parameter, const Value& value);

/// Indented, with a final line end. Bytes that are not UTF-8, as a file's name may hold, are replaced.
std::string text_of(const Json& json);

}  // namespace kernelscope
