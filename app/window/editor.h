// The user's own text editor.
#pragma once

#include <filesystem>

#include "app/os/subprocess.h"

namespace kernelscope {

/// The command that opens `file` at `line` in $VISUAL, $EDITOR or else a common editor that is installed, inside a
/// terminal if it needs one. Throws Unavailable if there is no such editor or terminal.
Words editor_command(const std::filesystem::path& file, int line);

/// Starts that command and returns at once. The editor outlives the window.
void open_in_editor(const std::filesystem::path& file, int line);

}  // namespace kernelscope
