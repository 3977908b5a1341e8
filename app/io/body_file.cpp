#include "app/io/body_file.h"

#include <fmt/core.h>

#include "app/io/body_table.h"
#include "app/io/file.h"
#include "app/io/tipsy.h"
#include "kernels/nbody/simulation.h"

namespace kernelscope {

BodyFile read_bodies(const std::filesystem::path& path) {
  constexpr std::size_t kLargestFile = 4 * kGibibyte;
  std::string bytes = read_file(path, kLargestFile);
  return naming_file(path, [&] {
    // A tipsy header always has three zero bytes in a row, and no kind of text does.
    const bool is_tipsy = std::string_view(bytes).substr(0, 32).find(std::string(3, 0)) != std::string_view::npos;
    BodyFile file{is_tipsy ? decode_tipsy(bytes) : decode_body_table(bytes), is_tipsy ? std::move(bytes) : ""};
    if (file.bodies.empty()) throw InputError("holds no bodies");
    if (file.bodies.size() > nbody::kMostBodies)
      throw InputError(fmt::format("has more than the limit of {} bodies", nbody::kMostBodies));
    return file;
  });
}

Table table_of(std::span<const nbody::Body> bodies) {
  Table table{.columns = {"mass", "x", "y", "z", "vx", "vy", "vz"}};
  table.cells.reserve(table.columns.size() * bodies.size());
  for (const auto& [mass, at, velocity, origin] : bodies)
    table.cells.insert(table.cells.end(), {mass, at.x, at.y, at.z, velocity.x, velocity.y, velocity.z});
  return table;
}

}  // namespace kernelscope
