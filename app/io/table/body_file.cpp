#include "app/io/table/body_file.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/io/npy.h"
#include "app/io/table/body_fields.h"
#include "app/io/table/body_table.h"
#include "app/io/table/line_count.h"
#include "app/io/table/tipsy.h"
#include "app/os/file.h"
#include "kernels/nbody/simulation.h"

namespace kernelscope {

namespace {

constexpr std::size_t kMaxBodyFileBytes = 4 * kGibibyte;
constexpr std::size_t kMaxLines = nbody::kMaxBodies + 1000;

void check_row_count(std::string_view text) {
  if (text.size() <= kMaxLines) return;
  LineCount all;
  for (std::size_t first = 0; first < text.size(); first += kMebibyte) {
    all.add(text.substr(first, kMebibyte));
    if (all.ended() > kMaxLines) throw PastLimit(fmt::format("has more than the limit of {} lines", kMaxLines));
  }
  if (all.filled() <= nbody::kMaxBodies) return;
  LineCount above;
  above.add(above_body_rows(text.substr(0, kMebibyte)));
  check_body_count(all.filled() - std::min(above.filled(), all.filled()));
}

/// A row for each body, with an id first if it has eight columns. A row for each field will do, where that is clear.
std::vector<nbody::Body> decode_body_array(std::string_view bytes) {
  constexpr std::size_t kFields = kBodyFieldNames.size();
  const TypedArray array = decode_typed_npy(bytes, (kFields + 1) * nbody::kMaxBodies);
  const auto holds_body = [](std::size_t extent) { return extent == kFields || extent == kFields + 1; };
  std::vector<std::size_t> shape = array.shape;
  if (shape.size() == 1) shape.insert(shape.begin(), 1);
  if (shape.size() != 2 || (!holds_body(shape[0]) && !holds_body(shape[1]))) {
    throw InputError(
        fmt::format("is shaped [{}], and bodies need [N, 7]: mass, x, y, z, vx, vy, vz", fmt::join(array.shape, ", ")));
  }
  const bool is_transposed = !holds_body(shape[1]);
  const std::size_t count = shape[is_transposed ? 1 : 0];
  const std::size_t width = shape[is_transposed ? 0 : 1];
  check_body_count(count);
  std::vector<nbody::Body> bodies;
  for (std::size_t body = 0; body < count; ++body) {
    BodyFields fields{};
    for (std::size_t column = width - kFields; double& field : fields) {
      field = static_cast<double>(value_at(array, is_transposed ? (column * count) + body : (body * width) + column));
      ++column;
    }
    bodies.push_back(checked_body(fields, body));
  }
  return bodies;
}

BodyFile decode_tipsy_file(std::string_view bytes) {
  auto [bodies, softenings] = decode_tipsy(bytes);
  BodyFile file{std::move(bodies), std::string(bytes)};
  if (softenings.empty()) return file;
  std::ranges::sort(softenings);
  file.softening = softenings[(softenings.size() - 1) / 2];
  if (softenings.front() != softenings.back()) {
    file.remarks.push_back(
        fmt::format("its softenings run from {:g} to {:g}; all bodies share one, by default their median, {:g}",
                    softenings.front(), softenings.back(), *file.softening));
  }
  return file;
}

BodyFile decode_bodies(std::string_view bytes) {
  const bool is_array = bytes.starts_with(kNpySignature);
  // A tipsy header always has three zero bytes in a row, and no kind of text does.
  if (!is_array && bytes.substr(0, 32).find(std::string(3, 0)) != std::string_view::npos)
    return decode_tipsy_file(bytes);
  if (!is_array) check_row_count(bytes);
  BodyFile file;
  file.bodies = is_array ? decode_body_array(bytes) : decode_body_table(bytes, file.remarks);
  for (double index = 0; nbody::Body & body : file.bodies)
    body.origin = index++ / std::max(static_cast<double>(file.bodies.size()) - 1, 1.0);
  return file;
}

}  // namespace

BodyFile read_bodies(const std::filesystem::path& path) {
  return decode_file(path, kMaxBodyFileBytes, [&](std::string_view bytes) {
    BodyFile file = decode_bodies(bytes);
    if (file.bodies.empty()) throw InputError("holds no bodies");
    check_body_count(file.bodies.size());
    return file;
  });
}

Table table_of(std::span<const nbody::Body> bodies) {
  Table table{.columns = {kBodyFieldNames.begin(), kBodyFieldNames.end()}};
  table.cells.reserve(table.columns.size() * bodies.size());
  for (const nbody::Body& body : bodies) std::ranges::copy(fields_of(body), std::back_inserter(table.cells));
  return table;
}

TypedArray array_of(std::span<const nbody::Body> bodies) {
  const std::vector<double> cells = table_of(bodies).cells;
  return {{bodies.size(), kBodyFieldNames.size()},
          'f',
          sizeof(double),
          {reinterpret_cast<const char*>(cells.data()), std::span(cells).size_bytes()}};
}

}  // namespace kernelscope
