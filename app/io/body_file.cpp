#include "app/io/body_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "app/io/body_table.h"
#include "app/io/file.h"
#include "app/io/line_count.h"
#include "app/io/tipsy.h"
#include "kernels/nbody/simulation.h"

namespace kernelscope {

namespace {

constexpr std::size_t kLargestFile = 4 * kGibibyte;
constexpr std::size_t kMostLines = nbody::kMostBodies + 1000;

void require_few_bodies(std::size_t count) {
  if (count > nbody::kMostBodies)
    throw PastLimit(fmt::format("has more than the limit of {} bodies", nbody::kMostBodies));
}

/// Of the table in the file, which begins with `start`.
void require_few_rows(const std::filesystem::path& path, std::string_view start) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error || size <= kMostLines) return;
  std::ifstream file(path);
  std::string chunk(kMebibyte, 0);
  LineCount all;
  while (file.read(chunk.data(), kMebibyte).gcount() > 0) {
    all.add(std::string_view(chunk.data(), file.gcount()));
    if (all.ended() > kMostLines) throw PastLimit(fmt::format("has more than the limit of {} lines", kMostLines));
  }
  LineCount above;
  above.add(above_body_rows(start));
  require_few_bodies(all.filled() - std::min(above.filled(), all.filled()));
}

}  // namespace

BodyFile read_bodies(const std::filesystem::path& path) {
  bool lines_counted = false;  // a large file is decoded twice: its start, then all of it
  return decode_file(path, kLargestFile, [&](std::string_view bytes) {
    // A tipsy header always has three zero bytes in a row, and no kind of text does.
    const bool is_tipsy = bytes.substr(0, 32).find(std::string(3, 0)) != std::string_view::npos;
    if (!is_tipsy && !std::exchange(lines_counted, true)) require_few_rows(path, bytes);
    BodyFile file{is_tipsy ? decode_tipsy(bytes) : decode_body_table(bytes), std::string(is_tipsy ? bytes : "")};
    if (file.bodies.empty()) throw InputError("holds no bodies");
    require_few_bodies(file.bodies.size());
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
