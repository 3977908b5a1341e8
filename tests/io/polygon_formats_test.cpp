// What OBJ, MTL and PLY ask of a renderer, on models whose radiance is known.
#include <fmt/core.h>

#include <ctime>

#include "app/io/mesh/mesh_file.h"
#include "app/io/mesh/scene_file.h"
#include "tests/support/renders.h"

namespace kernelscope {
namespace {

using std::string_literals::operator""s;

/// A square of that half side, with the material `name`.
std::string square(const std::string& name, Vec3d middle = {}, double half = 1) {
  std::string text = fmt::format("mtllib m.mtl\nusemtl {}\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n", name);
  for (const auto& [x, y] : {std::pair(-1, -1), {1, -1}, {1, 1}, {-1, 1}})
    text += fmt::format("v {} {} {}\n", middle.x + (x * half), middle.y + (y * half), middle.z);
  return text + "f -4/-4 -3/-3 -2/-2 -1/-1\n";
}

class Polygons : public Renders {
 protected:
  std::string with_material(const std::string& statements, const std::string& obj = square("a")) {
    write_file(at("m.mtl"), "newmtl a\n" + statements + "\n");
    write_file(at("m.obj"), obj);
    return "m.obj";
  }

  [[nodiscard]] std::string sky_of(const std::string& name) const {
    const auto runner = start({"raytracer", {{"samples", "1"}}, {at(name)}});
    runner->step({1, 1}, 0);
    const Readouts readouts = runner->report(0);
    return std::get<std::string>(std::ranges::find(readouts, "sky", &Readout::key)->value);
  }
};

TEST_P(Polygons, MapOptionsScaleShiftClampAndAdjust) {
  write_picture(at("my board.png"), board());
  const auto with_options = [&](const std::string& options) {
    return with_material("Kd 0\nmap_Ke " + options + " my board.png");
  };
  expect_radiance(with_options("-s 1 0.5"), "0", {kBlue, kWhite, kBlue, kWhite});
  expect_radiance(with_options("-o 0.5 0.5 0 -blendu on -t 0 0 0"), "0", {kWhite, kBlue, kGreen, kRed});
  expect_radiance(with_options("-O 0.5 0.5 -clamp on"), "0", {kGreen, kGreen, kGreen, kGreen});
  expect_radiance(with_options("-mm 1 -1"), "0", {kWhite - kRed, kWhite - kGreen, kWhite - kBlue, kBlack});
}

TEST_P(Polygons, ATgaIsFoundHoweverWindowsNamedItAndMayCutOut) {
  // Two rows, the bottom one first: opaque blue, and clear red.
  write_file(at("leaf.tga"), "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\x20\x08\xFF\0\0\xFF\0\0\xFF\0"s);
  const std::string obj =
      "mtllib m.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 -9\nvt 0 10\nf 1/1 2/1 3/2 4/2\n";
  expect_radiance(with_material("Kd 0\nmap_Ke -clamp on C:\\Users\\me\\LEAF.TGA", obj), "0",
                  {kRed, kRed, kBlue, kBlue});
  expect_radiance(with_material("Kd 0\nmap_d -clamp on .\\leaf.tga", obj), "1", {kWhite, kWhite, kBlack, kBlack});
}

TEST_P(Polygons, PlyColorsAreSrgbOnVerticesOrFaces) {
  const std::string corners =
      "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
  const std::string faces = "element face 1\nproperty list uchar int vertex_indices\n";
  const Vec3f color{1, 0.2159F, 0};
  for (const auto& [type, levels] :
       {std::pair("uchar", "255 128 0"), {"float", "1 0.50196 0"}, {"ushort", "65535 32896 0"}}) {
    const std::string properties = fmt::format("property {0} red\nproperty {0} green\nproperty {0} blue\n", type);
    write_file(at("m.ply"),
               fmt::format("{0}{1}{2}end_header\n-1 -1 0 {3}\n1 -1 0 {3}\n1 1 0 {3}\n-1 1 0 {3}\n4 0 1 2 3\n", corners,
                           properties, faces, levels));
    expect_radiance("m.ply", "1", {color, color, color, color});
    write_file(at("m.ply"), fmt::format("{}{}{}end_header\n-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n4 0 1 2 3 {}\n", corners,
                                        faces, properties, levels));
    expect_radiance("m.ply", "1", {color, color, color, color});
  }
}

TEST_P(Polygons, AConcaveFaceKeepsItsNotch) {
  const std::string obj =
      "mtllib m.mtl\nusemtl a\nv 0 1 0\nv -1 1 0\nv -1 -1 0\nv 1 -1 0\nv 1 -0.1 0\nv -0.1 -0.1 0\nf 1 2 3 4 5 6\n";
  expect_radiance(with_material("Kd 0\nKe 1", obj), "0", {kWhite, kBlack, kWhite, kWhite});
}

TEST_P(Polygons, ASurveyFarFromTheOriginKeepsItsCentimetres) {
  // Floats are half a metre apart there.
  const Vec3d far{500'000.123, 5'000'000.456, 0};
  const std::string name = with_material("Kd 0\nKe 1", square("a", far + Vec3d{-0.005, 0.005, 0}, 0.005) +
                                                           square("a", far + Vec3d{0.005, -0.005, 0}, 0.005));
  expect_radiance(name, "0", {kWhite, kBlack, kBlack, kWhite}, 0.01F,
                  {{"target", to_text(far)}, {"eye", to_text(far + Vec3d{0, 0, 0.0567})}});
  EXPECT_EQ(start({"raytracer", {}, {at(name)}})->parameters().get("target").value(),
            Value(read_scene(at(name)).origin));
}

TEST_P(Polygons, TheSkyStaysUnlessTheModelLightsItself) {
  const auto with_lamp = [&](double half, double radiance) {
    return with_material(fmt::format("Kd 0.8\nnewmtl lamp\nKe {}", radiance),
                         square("a") + square("lamp", {0, 0, 0.5}, half));
  };
  EXPECT_EQ(sky_of(with_lamp(0.1, 0)), "default");
  EXPECT_EQ(sky_of(with_lamp(0.005, 20)), "default");
  EXPECT_EQ(sky_of(with_lamp(0.1, 20)), "off");
  // A screen that covers a quarter of the model shines away from it.
  EXPECT_EQ(sky_of(with_material("Kd 0.8\nnewmtl lamp\nKe 1", square("a") + square("lamp", {0, 0, 0.001}, 0.5))),
            "default");
  EXPECT_EQ(sky_of(with_material("Ke 1")), "off");
}

ON_EACH_DEVICE(Polygons);

using PolygonFiles = InEmptyFolder;

TEST_F(PolygonFiles, AMeshComesBackExactlyWhateverItsFirstByte) {
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    const auto first = std::bit_cast<float>(0x3F800000U + byte);
    const Mesh mesh{{{{first, 0, 0}, {}}, {{0, 1, 0}, {}}, {{0, 0, 1e-30F}, {}}}, {{0, 1, 2}}};
    for (const char* extension : {".ply", ".obj"}) {
      const Mesh read = decode_mesh(encode_mesh(mesh, extension), extension);
      for (int i = 0; i < 3; ++i)
        ASSERT_EQ(read.vertices.at(i).position, mesh.vertices[i].position) << byte << extension;
    }
  }
}

TEST_F(PolygonFiles, BigEndianStripsAreAllWoundOneWay) {
  const std::string header =
      "ply\nformat binary_big_endian 1.0\nelement vertex 4\nproperty short x\nproperty uchar y\nelement tristrips 1\n"
      "property list uchar char vertex_indices\nend_header\n";
  write_file(at("m.ply"), header + "\0\0\0\1\0\0\0\0\1\1\0\1\5\0\1\2\3\xFF"s);
  const std::vector<raytracer::Shape> shapes = read_scene(at("m.ply")).scene.shapes;
  ASSERT_EQ(shapes.size(), 2);
  for (const raytracer::Shape& shape : shapes) EXPECT_EQ(shape.area_normal(), (Vec3f{0, 0, 256}));
}

TEST_F(PolygonFiles, ANoBreakSpaceInAPlyHeaderIsNamed) {
  write_file(at("m.ply"), "ply\nformat ascii 1.0\ncomment café\nelement\u00A0vertex 0\nend_header\n");
  EXPECT_THAT([&] { read_scene(at("m.ply")); }, refuses_with("not plain ASCII in \"element"));
}

TEST_F(PolygonFiles, ATextPlyThatMayHaveLostADigitIsRefused) {
  std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 12\nproperty float x\nproperty float y\nelement face 1\n"
      "property list uchar int vertex_indices\nend_header\n";
  for (int i = 0; i < 12; ++i) ply += fmt::format("{} {}\n", i, i * i);
  EXPECT_EQ(decode_mesh(ply + "3 0 5 11", ".ply").triangles.size(), 1);
  EXPECT_THAT([&] { decode_mesh(ply + "3 0 5 1", ".ply"); }, refuses_with("cut short"));
}

TEST_F(PolygonFiles, TimeGrowsInStepWithTheParts) {
  const auto milliseconds_for = [&](int parts) {
    std::string obj = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n";
    std::string mtl;
    for (int i = 0; i < parts; ++i) {
      obj += fmt::format("o part{0}\nusemtl m{0}\nf 1 2 3\n", i);
      mtl += fmt::format("newmtl m{}\nKd 0.5\n", i);
    }
    write_file(at("m.obj"), obj);
    write_file(at("m.mtl"), mtl);
    const std::clock_t start = std::clock();  // the processor's time, which other tests do not stretch
    EXPECT_EQ(read_scene(at("m.obj")).scene.shapes.size(), parts);
    return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  };
  EXPECT_LT(milliseconds_for(40'000), 25 * milliseconds_for(4'000));
}

}  // namespace
}  // namespace kernelscope
