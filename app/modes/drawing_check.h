#pragma once

#include "app/core/canvas.h"
#include "app/core/checks.h"
#include "app/gl/image_viewer.h"

namespace kernelscope {

/// Draws the image layer at its own size and compares the framebuffer with the buffer, which catches a picture
/// that is flipped, skewed or stale on the screen.
void check_drawing(const Canvas& canvas, const ImageViewer& viewer, Checks& checks);

}  // namespace kernelscope
