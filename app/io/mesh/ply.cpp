// PLY: a header that lists elements and their properties, and then a row for each instance of each element.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "app/io/element.h"
#include "app/io/mesh/polygon_mesh.h"
#include "app/io/mesh/scene_builder.h"
#include "app/io/mesh/statements.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

/// What a property means. The first ones hold one number each.
enum Role : std::uint8_t { kX, kY, kZ, kNx, kNy, kNz, kRed, kGreen, kBlue, kU, kV, kTexture, kIndices, kUvs, kUnused };

struct Property {
  Role role;
  Element type;
  std::optional<Element> length_type;  // of a list
};

/// What PLY calls an element, such as "vertex" or "face".
struct Group {
  std::string name;
  std::size_t count;
  std::vector<Property> properties{};

  [[nodiscard]] bool has(Role role) const { return std::ranges::count(properties, role, &Property::role) != 0; }
};

struct Header {
  bool is_text = true;
  std::vector<Group> groups;
  std::vector<std::string> textures;
};

Role role_of(const std::string& name) {
  static const std::map<std::string, Role> roles{{"x", kX},
                                                 {"y", kY},
                                                 {"z", kZ},
                                                 {"nx", kNx},
                                                 {"ny", kNy},
                                                 {"nz", kNz},
                                                 {"red", kRed},
                                                 {"green", kGreen},
                                                 {"blue", kBlue},
                                                 {"r", kRed},
                                                 {"g", kGreen},
                                                 {"b", kBlue},
                                                 {"diffuse_red", kRed},
                                                 {"diffuse_green", kGreen},
                                                 {"diffuse_blue", kBlue},
                                                 {"u", kU},
                                                 {"v", kV},
                                                 {"s", kU},
                                                 {"t", kV},
                                                 {"texture_u", kU},
                                                 {"texture_v", kV},
                                                 {"texnumber", kTexture},
                                                 {"vertex_indices", kIndices},
                                                 {"vertex_index", kIndices},
                                                 {"texcoord", kUvs}};
  return roles.contains(name) ? roles.at(name) : kUnused;
}

Element type_of(const std::string& name, bool is_big_endian) {
  static const std::map<std::string, Element> types{
      {"char", {'i', 1}},   {"uchar", {'u', 1}},   {"short", {'i', 2}},  {"ushort", {'u', 2}}, {"int", {'i', 4}},
      {"uint", {'u', 4}},   {"float", {'f', 4}},   {"double", {'f', 8}}, {"int8", {'i', 1}},   {"uint8", {'u', 1}},
      {"int16", {'i', 2}},  {"uint16", {'u', 2}},  {"int32", {'i', 4}},  {"uint32", {'u', 4}}, {"int64", {'i', 8}},
      {"uint64", {'u', 8}}, {"float32", {'f', 4}}, {"float64", {'f', 8}}};
  if (!types.contains(name))
    throw InputError(fmt::format("the PLY's header has the unknown type {:?}", name.substr(0, kMaxExcerptLength)));
  return {types.at(name).kind, types.at(name).bytes, is_big_endian};
}

/// Unknown header lines are ignored, but ignoring one that was meant to declare something would shift every row.
void require_plain_declaration(std::string_view keyword, std::string_view line) {
  const auto is_plain = [](char letter) { return letter == '\t' || (letter >= ' ' && letter <= '~'); };
  const bool declares =
      keyword.find("element") != std::string_view::npos || keyword.find("property") != std::string_view::npos;
  if (declares && !std::ranges::all_of(line, is_plain)) {
    throw InputError(fmt::format("the PLY's header has a character that is not plain ASCII in {:?}",
                                 line.substr(0, kMaxExcerptLength)));
  }
}

Header take_header(std::string_view& bytes) {
  constexpr std::size_t kMaxHeaderBytes = std::size_t{1} << 20U;
  Header header;
  bool is_big_endian = false;
  for (const std::size_t size = bytes.size(); !bytes.empty() && size - bytes.size() < kMaxHeaderBytes;) {
    std::string_view line = trimmed(take_text_line(bytes, kMaxHeaderBytes));
    const std::string_view whole_line = line;
    const auto word = [&] { return lower_case(take_word(line)); };
    const std::string keyword = word();
    require_plain_declaration(keyword, whole_line);
    if (keyword == "end_header") return header;
    if (keyword == "format") {
      const std::string format = word();
      header.is_text = !format.starts_with("binary");
      is_big_endian = format == "binary_big_endian";
    } else if (keyword == "comment" && word() == "texturefile") {
      header.textures.emplace_back(line);
    } else if (keyword == "element") {
      const std::string name = word();
      const std::optional<std::uint32_t> count = number_from<std::uint32_t>(word());
      if (!count)
        throw InputError(
            fmt::format("the PLY's header has no count below 2^32 for {:?}", name.substr(0, kMaxExcerptLength)));
      header.groups.push_back({name, *count});
    } else if (keyword == "property" && !header.groups.empty()) {
      const std::string first = word();
      const auto length_type = first == "list" ? std::optional(type_of(word(), is_big_endian)) : std::nullopt;
      const Element type = type_of(length_type ? word() : first, is_big_endian);
      header.groups.back().properties.push_back({role_of(word()), type, length_type});
    }
  }
  throw InputError("is not PLY, or its header has no end_header line");
}

/// Refuses a truncated file before any memory is allocated for its rows.
void require_all_rows(const Header& header, std::string_view body) {
  std::size_t promised = 0;
  for (const Group& group : header.groups) {
    if (group.name == "face") check_triangle_count(static_cast<double>(group.count));
    std::size_t row = 0;
    for (const Property& property : group.properties) row += property.length_type.value_or(property.type).bytes;
    promised += group.count * (header.is_text ? std::min<std::size_t>(row, 1) : row);
  }
  std::size_t present = header.is_text ? 0 : body.size();
  while (header.is_text && !body.empty() && present < promised)
    present += trimmed(take_text_line(body)).empty() ? 0 : 1;
  if (present < promised) {
    throw InputError(fmt::format("is cut short: its header promises {} {}, and it has {}", promised,
                                 header.is_text ? "rows" : "bytes or more", present));
  }
}

struct Row {
  std::array<double, kIndices> numbers{};
  std::vector<double> indices, uvs;
};

class RowReader {
 public:
  RowReader(std::string_view body, bool is_text) : rest_(body), is_text_(is_text) {}

  const Row& read(const Group& group) {
    for (line_ = {}; is_text_ && line_.empty() && !rest_.empty();) line_ = trimmed(take_text_line(rest_));
    row_.indices.clear();
    row_.uvs.clear();
    for (const auto& [role, type, length_type] : group.properties) {
      const double length = length_type ? number(*length_type, group) : 1;
      for (std::size_t i = 0; static_cast<double>(i) < length; ++i) {
        const double value = number(type, group);
        if (role < kIndices) row_.numbers.at(role) = value;
        if (role == kIndices || role == kUvs) (role == kUvs ? row_.uvs : row_.indices).push_back(value);
      }
    }
    return row_;
  }

 private:
  double number(const Element& type, const Group& group) {
    if (is_text_ ? line_.empty() : rest_.size() < type.bytes)
      throw InputError(fmt::format("is cut short or damaged: a {:?} has too few numbers", group.name));
    if (!is_text_) {
      const std::uint64_t bits = type.bits_at(rest_, 0);
      rest_.remove_prefix(type.bytes);
      return static_cast<double>(type.exactly(bits));
    }
    const std::string_view word = take_word(line_);
    const std::optional<double> value = decimal_from(word);
    if (!value)
      throw InputError(fmt::format("{:?} in a {:?} is not a number", word.substr(0, kMaxExcerptLength), group.name));
    return *value;
  }

  std::string_view rest_;
  std::string_view line_;
  bool is_text_;
  Row row_;
};

Vec3d three_from(const Row& row, Role first) {
  return {row.numbers.at(first), row.numbers.at(first + 1), row.numbers.at(first + 2)};
}

class MeshReader {
 public:
  void read(const Group& group, RowReader& rows) {
    const std::size_t first_color = mesh.colors.size();
    for (std::size_t i = 0; i < group.count && !group.properties.empty(); ++i) {
      const Row& row = rows.read(group);
      if (group.name == "vertex") add_vertex(group, row);
      if (group.name == "face") add_face(group, row);
      if (group.name == "tristrips") add_strips(row);
    }
    scale_colors(group, first_color);
  }

  PolygonMesh mesh;

 private:
  void add_color(const Row& row) {
    const auto [red, green, blue] = three_from(row, kRed);
    mesh.colors.push_back({clamped(red, kWhite16), clamped(green, kWhite16), clamped(blue, kWhite16)});
  }

  /// White is 255, unless the colors are floats up to 1 or need more than 8 bits.
  void scale_colors(const Group& group, std::size_t first) {
    const std::span colors = std::span(mesh.colors).subspan(first);
    if (colors.empty()) return;
    float peak = 0;
    for (const Vec3f color : colors) peak = std::max(peak, raytracer::largest(color));
    float white = peak > kWhite8 ? kWhite16 : kWhite8;
    if (std::ranges::find(group.properties, kRed, &Property::role)->type.kind == 'f' && peak < 2) white = 1;
    for (Vec3f& color : colors) color = color / white;
  }

  void add_vertex(const Group& group, const Row& row) {
    if (mesh.positions.empty()) {
      if (!group.has(kX) || !group.has(kY)) throw InputError("its vertices have no x, y and z");
      has_ = {group.has(kNx), group.has(kRed), group.has(kU)};
    }
    mesh.positions.push_back(three_from(row, kX));
    if (has_.normals) mesh.normals.push_back(three_from(row, kNx).as<float>());
    if (has_.colors) add_color(row);
    if (has_.uvs) mesh.uvs.push_back({static_cast<float>(row.numbers[kU]), static_cast<float>(row.numbers[kV])});
  }

  void add_corner(double stored) {
    if (stored < 0 || stored >= PolygonMesh::kNone || stored != std::floor(stored))
      throw InputError("a face has an index out of range");
    const auto index = static_cast<std::uint32_t>(stored);
    const auto if_present = [index](bool is_present) { return is_present ? index : PolygonMesh::kNone; };
    mesh.corners.push_back({index, if_present(has_.uvs), if_present(has_.normals), if_present(has_.colors)});
  }

  /// A face's own color and texture coordinates take the place of its vertices'.
  void add_face(const Group& group, const Row& row) {
    if (row.indices.empty()) throw InputError("a face has no corners");
    const bool has_color = group.has(kRed);
    const bool has_uvs = row.uvs.size() == 2 * row.indices.size();
    if (has_color) add_color(row);
    for (std::size_t i = 0; i < row.indices.size(); ++i) {
      add_corner(row.indices[i]);
      if (has_color) mesh.corners.back().color = static_cast<std::uint32_t>(mesh.colors.size() - 1);
      if (!has_uvs) continue;
      mesh.corners.back().uv = static_cast<std::uint32_t>(mesh.uvs.size());
      mesh.uvs.push_back({static_cast<float>(row.uvs[2 * i]), static_cast<float>(row.uvs[(2 * i) + 1])});
    }
    const double texture = row.numbers[kTexture];
    const bool is_textured =
        (has_uvs || has_.uvs) && texture >= 0 && texture < static_cast<double>(mesh.material_names.size());
    mesh.end_face(is_textured ? static_cast<int>(texture) : kNoMaterial);
  }

  /// Each index makes a triangle with the two before it, and -1 starts a new strip. Every other one is wound backwards.
  void add_strips(const Row& row) {
    for (std::size_t i = 0, length = 0; i < row.indices.size(); ++i) {
      length = row.indices[i] < 0 ? 0 : length + 1;
      if (length < 3) continue;
      for (const std::size_t back : {length % 2 + 1, 2 - (length % 2), std::size_t{0}})
        add_corner(row.indices[i - back]);
      mesh.end_face();
    }
  }

  struct {
    bool normals = false, colors = false, uvs = false;
  } has_;  // for each vertex
};

}  // namespace

PolygonMesh decode_ply(std::string_view bytes) {
  std::string_view body = without_byte_order_mark(bytes);
  const Header header = take_header(body);
  require_all_rows(header, body);
  RowReader rows(body, header.is_text);
  MeshReader reader;
  reader.mesh.material_names = header.textures;
  for (const Group& group : header.groups) reader.read(group, rows);
  // The last index may have lost digits, if the text stops right after it and a longer one would be a vertex too.
  const PolygonMesh& mesh = reader.mesh;
  const bool ends_in_index = header.is_text && !mesh.corners.empty() && header.groups.back().has(kIndices) &&
                             header.groups.back().properties.back().role == kIndices && bytes.back() > ' ';
  if (ends_in_index && mesh.corners.back().position > 0 &&
      std::size_t{10} * mesh.corners.back().position < mesh.positions.size())
    throw InputError("is cut short, or lacks its final newline");
  return std::move(reader.mesh);
}

}  // namespace kernelscope
