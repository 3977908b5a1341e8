#pragma once

#include <string>
#include <string_view>

#include "app/core/inspection.h"

namespace kernelscope {

/// One page that needs no other file, no network and no script: the findings, each kernel's figures, and the source
/// with both at their lines. `title` names what was checked, such as the file. `failure` says what else went wrong, if
/// anything did, such as a crash.
std::string html_report(const Inspection& inspection, std::string_view title, std::string_view failure = "");

}  // namespace kernelscope
