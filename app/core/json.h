#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "app/core/parameters.h"

namespace kernelscope {

using Json = nlohmann::ordered_json;

/// A whole number for an integer parameter; an array for a vector or color.
Json json_of(const Parameter& parameter, const Value& value);

/// Parses JSON that may contain comments. Throws Json::exception or, if it is nested too deeply, InputError.
Json parse_json(std::string_view text);
/// The error's message, without the JSON library's own error code.
std::string reason_in(const Json::exception& error);

/// Indented, with a final line end. Bytes that are not UTF-8, as a file's name may hold, are replaced.
std::string text_of(const Json& json);

}  // namespace kernelscope
