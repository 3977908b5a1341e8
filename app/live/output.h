// Connects the output that a live file's plan() asks to show with the layers of the canvas.
#pragma once

#include <optional>

#include "app/core/canvas.h"
#include "app/core/frame.h"
#include "app/io/data.h"
#include "app/live/fenced_memory.h"
#include "app/live/prelude/live_records.h"

namespace kernelscope::live {

std::optional<LayerKind> layer_of(const Outline& outline);
std::size_t output_bytes(const Outline& outline);
Work work_of(const Outline& outline);

/// Returns the canvas memory for the plan's output, or an empty span if the plan shows nothing. Call it during a step.
std::span<std::byte> request_layer(const Outline& outline, Canvas& canvas);
/// Copies the layer from OpenGL to memory on the canvas's device. Call it between steps.
FencedMemory copy_layer(const Outline& outline, const Canvas& canvas);

/// These throw InputError if the plan shows no such thing.
Picture shown_picture(const Outline& outline, const Canvas& canvas);
Array shown_array(const Outline& outline, const Canvas& canvas);

}  // namespace kernelscope::live
