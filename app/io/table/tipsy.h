// Tipsy snapshots: a header, then gas, dark and star particles.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/nbody/body.h"

namespace kernelscope {

/// In either byte order, with or without the header's padding. The positions may be doubles, the velocities too, or all
/// fields. Body::origin tells the kinds apart.
std::vector<nbody::Body> decode_tipsy(std::string_view bytes);
/// Those of the particles that are more than 0, in rising order. For gas it is the smoothing length.
std::vector<double> softenings_in_tipsy(std::string_view bytes);

/// If the bodies came from the file `original`, they keep its byte order, precision, kinds and other fields, and `time`
/// is added to its own. If that is empty they are big-endian dark particles.
std::string encode_tipsy(std::span<const nbody::Body> bodies, double time, double softening, std::string_view original);

}  // namespace kernelscope
