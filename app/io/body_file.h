// A user's initial conditions: tipsy or a table, told apart by content.
#pragma once

#include <filesystem>
#include <span>

#include "app/io/data.h"
#include "kernels/nbody/body.h"

namespace kernelscope {

struct BodyFile {
  std::vector<nbody::Body> bodies;  // at least one
  std::string tipsy;                // the file itself, if it was one
};

BodyFile read_bodies(const std::filesystem::path& path);
Table table_of(std::span<const nbody::Body> bodies);

}  // namespace kernelscope
