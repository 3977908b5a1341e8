// Between what a plan shows and the canvas.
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

/// During a step. Empty if the plan shows nothing.
std::span<std::byte> request_layer(const Outline& outline, Canvas& canvas);
/// Between steps: a copy, on the canvas's device, of what GL holds.
FencedMemory copy_layer(const Outline& outline, const Canvas& canvas);

/// Each throws InputError if the plan shows no such thing.
Picture shown_picture(const Outline& outline, const Canvas& canvas);
Array shown_array(const Outline& outline, const Canvas& canvas);

}  // namespace kernelscope::live
