// A user's initial conditions: tipsy, a NumPy array or a table, told apart by content.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "app/io/data.h"
#include "kernels/nbody/body.h"

namespace kernelscope {

struct BodyFile {
  std::vector<nbody::Body> bodies;  // at least one
  std::string tipsy;                // the file itself, if it was one
  std::optional<double> softening;  // if the file has any: the median of its bodies'
  std::vector<std::string> remarks;
};

BodyFile read_bodies(const std::filesystem::path& path);
Table table_of(std::span<const nbody::Body> bodies);
/// Doubles, shaped [N, 7].
TypedArray array_of(std::span<const nbody::Body> bodies);

}  // namespace kernelscope
