// Tipsy snapshots: a header, then gas, dark and star particles.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/nbody/body.h"

namespace kernelscope {

struct TipsyParticles {
  std::vector<nbody::Body> bodies;  // Body::origin says whether a body is gas, dark or a star
  std::vector<double> softenings;   // only those greater than 0; a gas particle gives its smoothing length
};

/// Reads a file in either byte order, with or without padding after the header. Doubles may replace floats in the
/// positions, in the positions and velocities, or in all fields.
TipsyParticles decode_tipsy(std::string_view bytes);

/// If the bodies came from the file `original`, they keep its byte order, precision, kinds and other fields, and `time`
/// is added to its own. If that is empty they are big-endian dark particles.
std::string encode_tipsy(std::span<const nbody::Body> bodies, double time, double softening, std::string_view original);

}  // namespace kernelscope
