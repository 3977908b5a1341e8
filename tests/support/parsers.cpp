#include "tests/support/parsers.h"

#include <fmt/ranges.h>

#include <cstring>
#include <fstream>

#include "app/core/built_in_picture.h"
#include "app/core/preset.h"
#include "app/demos/demo_table.h"
#include "app/io/depth_folder.h"
#include "app/io/fasta.h"
#include "app/io/image/hdr.h"
#include "app/io/image/picture_file.h"
#include "app/io/mesh/scene_file.h"
#include "app/io/npy.h"
#include "app/io/table/body_file.h"
#include "app/io/table/csv.h"
#include "app/io/table/tipsy.h"
#include "app/live/source_parameters.h"
#include "app/modes/earlier_times.h"
#include "app/os/scratch.h"
#include "app/os/source_watch.h"
#include "app/window/command_line.h"
#include "tests/support/ptx.h"

namespace kernelscope {
namespace {

using std::string_literals::operator""s;

std::filesystem::path as_file(std::string_view bytes, const char* name = "input") {
  static const ScratchFolder folder;
  std::filesystem::remove(folder.path() / name);  // a file system may flush a file that is cut short
  std::ofstream(folder.path() / name) << bytes;
  return folder.path() / name;
}

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

std::string picture(std::string_view bytes) {
  // A damaged header may ask for a picture that is allowed, but slow.
  if (decode_picture(bytes, Extent::kHeader).size.area() > 100'000) return "large";
  const std::string written = encode_picture(decode_picture(bytes), ".png");
  require(encode_picture(decode_picture(written), ".png") == written, "a picture does not come back");
  return written;
}

std::string model(std::string_view bytes, const char* name) {
  const raytracer::Scene scene = read_scene(as_file(bytes, name)).scene;
  std::string text;
  for (const raytracer::Shape& shape : scene.shapes) {
    require(shape.first_normal + 3 <= std::ssize(scene.normals) || shape.first_normal < 0, "a normal is missing");
    text += fmt::format("{} {} {} {}\n", shape.a.x, shape.b.y, shape.c.z, scene.materials.at(shape.material).color.x);
  }
  return text;
}

std::string mtl(std::string_view bytes) {
  as_file(bytes, "a.mtl");
  return model("mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "a.obj");
}

std::string npy(std::string_view bytes) {
  const std::string written = encode_npy(decode_typed_npy(bytes));
  require(encode_npy(decode_typed_npy(written)) == written, "an array does not come back");
  decode_npy(bytes, LargeIntegers::kRounded);
  decode_npy_exactly(bytes);
  return written;
}

std::string bodies(std::string_view bytes) {
  const BodyFile file = read_bodies(as_file(bytes));
  if (!file.tipsy.empty()) encode_tipsy(file.bodies, 0, 0, file.tipsy);
  const std::string written = encode_csv(table_of(file.bodies));
  require(encode_csv(table_of(read_bodies(as_file(written)).bodies)) == written, "the bodies do not come back");
  return written;
}

std::string csv(std::string_view bytes) {
  const Table table = decode_csv(bytes);
  require(table.cells.empty() || table.cells.size() % table.columns.size() == 0, "a row is short");
  return fmt::format("{} {}", table.columns.size(), table.cells);
}

std::string fasta(std::string_view bytes) {
  const Sequence sequence = read_fasta(as_file(bytes)).records.back();
  require(!sequence.bases.empty() && std::ranges::max(sequence.bases) <= align::kUnknown, "a base is out of range");
  return fmt::format("{}", sequence.bases);
}

/// `bytes` are in the file `name`, and the folder's other files are good.
std::string depth_folder(std::string_view bytes, const char* name) {
  as_file("", "frame-0.depth.png");
  as_file("1 0 0 0 0 1 0 0 0 0 1 0", "frame-0.pose.txt");
  as_file("500 0 320 0 500 240 0 0 1", "camera-intrinsics.txt");
  const DepthFolder folder = read_depth_folder(as_file(bytes, name), 1000);
  const auto [right, down, forward, at] = folder.frames.at(0).pose;
  require(std::abs(dot(cross(right, down), forward) - 1) < 1e-5F, "a pose is no rotation");
  return fmt::format("{}", std::array{right.x, down.x, forward.x, at.x, at.y, at.z, folder.lens.fx, folder.lens.cx});
}

std::string preset(std::string_view bytes) {
  Setup setup = load_preset(as_file(bytes), all_demos());
  setup.files.clear();  // a made-up path is not to be opened
  setup.kernel.input.clear();
  return command_line_of(
      Runner(find_demo(setup.demo), std::make_unique<DeviceStorage>(Device::cpu()), setup, Sizes::kSameEverywhere));
}

/// A compiler reads the declaration itself. These are the type and the five numbers that it hands on.
std::string declaration(std::string_view bytes) {
  std::array<double, 5> numbers{};
  if (bytes.size() != 1 + sizeof(numbers)) return "";
  std::memcpy(numbers.data(), &bytes[1], sizeof(numbers));
  const auto type = static_cast<live::Declared::Type>(static_cast<unsigned char>(bytes[0]) % 5);
  if (type == live::Declared::Type::kInteger) numbers[0] = std::trunc(numbers[0]);
  const live::Declared declared{"knob", "", type, {numbers[0], numbers[1], numbers[2]}, numbers[3], numbers[4]};
  require_valid(declared);
  Parameters parameters;
  live::SourceParameters source_parameters;
  source_parameters.declare({&declared, 1}, parameters);
  const Parameter& entry = parameters.all().front();
  try {
    parameters.set(entry.name, entry.default_value());
    for (const double end : {entry.range.min, entry.range.max}) {
      if (std::holds_alternative<double>(entry.value())) parameters.set(entry.name, end);
    }
  } catch (const InputError&) {
    require(false, "an accepted default, or an end of the slider, cannot be set");
  }
  return to_text(entry.value());
}

std::string declaration_of(char type, std::array<double, 5> numbers) {
  return type + std::string(reinterpret_cast<const char*>(numbers.data()), sizeof(numbers));
}

std::string includes(std::string_view bytes) {
  std::string names;
  for (const Inclusion& inclusion : inclusions_of(as_file(bytes))) names += inclusion.name;
  return names;
}

}  // namespace

std::string upper_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return text;
}

std::span<const Parser> all_parsers() {
  const Array array{{2, 8, 3}, std::vector<float>(48, 1.5F)};
  const std::vector<nbody::Body> pair{{1, {1, 2, 3}, {4, 5, 6}}, {2, {-1, 0, 0}, {0, 0, 1}}};
  const auto encoded = [](const char* extension) { return encode_picture(built_in_picture({3, 2}), extension); };
  static const std::vector<Parser> parsers{
      {"netpbm", {"P2\n# a note\n2 2\n255\n0 70\n140 255\n", "P6 1 1 65535 abcdef"}, picture},
      {"picture",
       {encoded(".png"), encoded(".jpg"), encoded(".webp"), encoded(".tif"), encoded(".bmp"),
        "GIF89a\1\0\1\0\x80\0\0\1\2\3\4\5\6,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0;"s,
        "\0\0\x0a\0\0\0\0\0\0\0\0\0\2\0\1\0\x18\0\x81xyz"s},
       picture},
      {"hdr", {encode_hdr(array)}, [](std::string_view bytes) { return encode_npy(decode_hdr(bytes)); }},
      {"npy", {encode_npy(array), encode_npy(TypedArray{{2}, 'i', 8, "abcdefghijklmnop"})}, npy},
      {"tipsy", {encode_tipsy(pair, 0, 0, "")}, bodies},
      {"bodies",
       {"mass x y z vx vy vz\n1.5 0 0 0 0 0 0\n2e-3 1 0 0 0 -1 0\n", "id;m;x;y;z;vx;vy;vz\n1;1,5;0;0;0;0;0;0\n"},
       bodies},
      {"csv", {"bin,count\n0,1.5\n1,2e3\n"}, csv},
      {"fasta", {">one\nacgtn\nggca\n>two\nac\n"}, fasta},
      {"obj",
       {"v 0 0.5 0 # a note\nV 1 0 0 1 1 1\nv 2 2 0\nv 1 0.5 0\nvt 0 1\nusemtl a #1\nf 1/1 2/1 3/1 \\\n-1/1\n"},
       [](std::string_view bytes) { return model(bytes, "b.obj"); }},
      {"mtl", {"A title\nnewmtl a\n  kd 0,5\r\nNs 1e2\nmap_Kd -s 1 2 -clamp on a b.png\n"}, mtl},
      {"ply",
       {"ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty uchar red\nelement face "
        "1\n"
        "property list uchar int vertex_indices\nend_header\n0.5 0 9\n1 1 9\n0 2 9\n3 0 1 2\n"},
       [](std::string_view bytes) { return model(bytes, "a.ply"); }},
      {"stl",
       {"solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n"},
       [](std::string_view bytes) { return model(bytes, "a.stl"); }},
      {"gltf",
       {R"({"asset":{"version":"2.0"},"nodes":[{"children":[1],"scale":[1,2,3]},{"mesh":0,"skin":0}],"skins":[{"joints":[0]}],)"
        R"("meshes":[{"primitives":[{"attributes":{"POSITION":0,"COLOR_0":0},"mode":5,"material":0}]}],)"
        R"("materials":[{"alphaMode":"MASK","emissiveFactor":[1,1,1]}],)"
        R"("accessors":[{"bufferView":0,"byteOffset":0,"componentType":5121,"count":3,"type":"VEC3"}],)"
        R"("bufferViews":[{"buffer":0,"byteLength":9,"byteStride":3}],"buffers":[{"uri":"data:;base64,AAAAAQAAAAEA"}]})"},
       [](std::string_view bytes) { return model(bytes, "a.gltf"); }},
      {"pose",
       {"0 -1 0 1.5\n1 0 0 2e-1\n0 0 1 3\n0 0 0 1\n"},
       [](std::string_view bytes) { return depth_folder(bytes, "frame-0.pose.txt"); }},
      {"intrinsics",
       {"585.5 0 3e2\n0 585 240\n0 0 1\n"},
       [](std::string_view bytes) { return depth_folder(bytes, "camera-intrinsics.txt"); }},
      {"preset",
       {"{\n\"version\": 1,\n\"demo\": \"nbody\",\n\"parameters\": {\"model\": \"disc\", \"dt\": 1e-2},\n\"camera\": "
        "{\"eye\": [1, 2, 3]}\n}\n",
        R"({"version": 1, "demo": "lyapunov", "seed": 2, "parameters": {"sequence": "AB3", "range": [1, 2]}})",
        R"({"version": 1, "demo": "nonce", "parameters": {"start": 7, "count": 9}})",
        R"({"version": 1, "demo": "isosurface", "parameters": {"dims": "2x2x2"}})",
        R"({"version": 1, "demo": "live", "set": {"a": 1}, "defines": ["A=1"], "fast-math": true})"},
       preset},
      {"times",
       {R"({"device": "a", "results": [{"case": "a/b", "median_ms": 1.5}]})"},
       [](std::string_view bytes) { return read_earlier_times(as_file(bytes)).device; }},
      {"declaration", {declaration_of(1, {0.5, 0, 0, 0, 1}), declaration_of(4, {1, 0.5, 0, 0, 1})}, declaration},
      {"ptx", ptx_samples(), run_ptx},
      {"includes", {"#include \"a.h\"\n # include <b.h>\n"}, includes}};
  return parsers;
}

}  // namespace kernelscope
