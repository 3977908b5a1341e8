// The ray tracer on users' models and skies.
#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <regex>

#include "app/io/data_file.h"
#include "app/io/image/picture_file.h"
#include "app/io/mesh/mesh_file.h"
#include "app/io/mesh/scene_file.h"
#include "app/os/text.h"
#include "tests/support/parsers.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::HasSubstr;

constexpr const char* kSquare =
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4\n";
constexpr const char* kPlyVertices =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement face 1\n"
    "property list uchar int vertex_indices\nend_header\n0 0 0\n1.5 0 0\n0 1 0\n";

std::string cube_of(double half) {
  std::string text = "mtllib m.mtl\nusemtl a\n";
  for (int i = 0; i < 8; ++i)
    text += fmt::format("v {} {} {}\n", i % 2 ? half : -half, i / 2 % 2 ? half : -half, i / 4 ? half : -half);
  return text + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
}

class SceneFiles : public WithProgram {
 protected:
  std::vector<float> radiance(const Words& flags) {
    succeed(Words{"raytracer", "--size=8x8", "--samples=256", "--bounces=64", "--output=out.npy"} + flags);
    return std::get<Array>(read_data(at("out.npy"))).values;
  }

  static double mean_of(const std::vector<float>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  }
};

TEST_F(SceneFiles, KnownRadianceHoldsAtAnyScale) {
  for (const double half : {5e-4, 5e3}) {
    write_file(at("m.obj"), cube_of(half));
    write_file(at("m.mtl"), "newmtl a\r\nKd 0.25 0.25 0.25\r\n");
    EXPECT_THAT(radiance({"--file=m.obj", "--environment=2", "--fov=8"}), Each(FloatNear(0.5F, 1e-5F)));
    write_file(at("m.mtl"), "newmtl a\nKd 0 0 0\nillum 7\nNi 1.5\n");
    EXPECT_THAT(radiance({"--file=m.obj", "--environment=2"}), Each(FloatNear(2, 1e-4F)));
    write_file(at("m.mtl"), "newmtl a\nKd 0.5 0.5 0.5\nKe 1 1 1\n");
    EXPECT_NEAR(mean_of(radiance({"--file=m.obj", "--environment=1e6", "--eye=0,0,0", "--target=1,1,1"})), 2, 0.01);
  }
}

TEST_F(SceneFiles, ATextureIsUprightAndLinear) {
  write_picture(at("my map.png"), {{1, 2}, {{255, 0, 0, 255}, {0, 128, 0, 255}}});
  write_file(at("m.mtl"), "newmtl a\nmap_Kd my map.png\n");
  write_file(at("m.obj"), std::string("mtllib m.mtl\n") + kSquare);
  const auto at_height = [&](const std::string& y) {
    const std::vector<float> values =
        radiance({"--file=m.obj", "--environment=1", "--fov=1", "--eye=0," + y + ",0.1", "--target=0," + y + ",0"});
    return std::vector(values.begin(), values.begin() + 3);
  };
  EXPECT_THAT(at_height("0.5"), testing::Pointwise(FloatNear(0.01F), {1.0F, 0.0F, 0.0F}));
  EXPECT_THAT(at_height("-0.5"), testing::Pointwise(FloatNear(0.01F), {0.0F, 0.216F, 0.0F}));
}

TEST_F(SceneFiles, APanoramaLightsAsItsIntegralSays) {
  // The upper half glows, so a wall gets half its light.
  Array sky{{64, 128, 3}, std::vector<float>(std::size_t{64} * 128 * 3)};
  std::fill_n(sky.values.begin(), sky.values.size() / 2, 4.0F);
  write_data(at("sky.hdr"), sky);
  write_file(at("m.obj"), kSquare);
  for (const char* sampling : {"--sampling=both", "--sampling=lights", "--sampling=materials"})
    EXPECT_NEAR(mean_of(radiance({"--file=m.obj", "--environment=sky.hdr", "--fov=4", sampling})), 0.6 * 2, 0.02)
        << sampling;
  expect_refusal({"raytracer", "--environment=gone.hdr", "--json"}, 2, "gone.hdr");
  expect_refusal({"raytracer", "--environment=-1", "--json"}, 2, "level");
}

TEST_F(SceneFiles, WhatIsMissingOrSkippedIsNamed) {
  write_file(at("m.obj"), std::string("mtllib gone.mtl\n") + kSquare + "f 1 2 2\nv 3 -1 0\nf 1 2 5\n");
  EXPECT_THAT(read_scene(at("m.obj")).warnings,
              testing::ElementsAre(HasSubstr("\"gone.mtl\""), HasSubstr("skipped: 2")));
  write_file(at("gone.mtl"), "newmtl a\nmap_Kd wood.png\n");
  const SceneFile file = read_scene(at("m.obj"));
  EXPECT_THAT(file.warnings.at(0), HasSubstr("wood.png"));
  EXPECT_EQ(file.scene.shapes.size(), 2U);
}

std::string edited(const std::string& text, const char* pattern, const char* with) {
  return std::regex_replace(text, std::regex(pattern, std::regex::multiline), with);
}

/// The same text as people type it. Names must have no letters, since their case counts.
Words layouts_of(const std::string& clean) {
  return {upper_case(clean),
          lower_case(clean),
          std::string(kByteOrderMark) + clean,
          edited(clean, "\n", "\r"),
          edited(clean, "\n", " \r\n\r\n"),
          edited(clean, "\n", "\n  \t"),
          edited(clean, " ", "\t "),
          edited(clean, R"((\d)\.)", "$1,")};
}

/// Those, and what only OBJ and MTL allow.
Words spellings_of(const std::string& clean) {
  return layouts_of(clean) + Words{"first try, by me\nmap of materials\nTransparent or not\n" + clean,
                                   edited(clean, R"(^([^nu].* .*\d)$)", "$1 # 2 notes"),
                                   edited(clean, R"(^(\w+ \S+) )", "$1 \\\r\n")};
}

TEST_F(SceneFiles, AnMtlReadsTheSameHoweverItIsTyped) {
  const std::string clean =
      "newmtl 1\nKd 0.5 0.5 0.5\nKs 0.5 0.25 0.5\nNs 6\nKe 1.5 2 3\nnewmtl 2\nillum 7\nNi 1.25\nTf 1 0.75 0.5\n"
      "newmtl 3\nTr 0.75\nnewmtl 4\nd 0.25\n";
  write_file(at("m.obj"), "mtllib m.mtl\nusemtl 1\nusemtl 2\nusemtl 3\nusemtl 4\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  for (const std::string& text :
       spellings_of(clean) + Words{edited(clean, "Kd .*", "Kd 0.5"), "map_Kd a.png\nTf 1 1 1\nNs 1\n" + clean}) {
    SCOPED_TRACE(testing::PrintToString(text));
    write_file(at("m.mtl"), text);
    const SceneFile file = read_scene(at("m.obj"));
    EXPECT_THAT(file.warnings, testing::IsEmpty());
    const auto materials = std::span(file.scene.materials).first(4);
    EXPECT_EQ(materials[0].color, (Vec3f{0.5F, 0.5F, 0.5F}));
    EXPECT_EQ(materials[0].emission, (Vec3f{1.5F, 2, 3}));
    EXPECT_EQ(materials[0].finish, raytracer::Finish::kGlossy);
    EXPECT_FLOAT_EQ(materials[0].roughness, 0.5F);
    EXPECT_EQ(materials[1].color, (Vec3f{1, 0.75F, 0.5F}));
    EXPECT_FLOAT_EQ(materials[1].index, 1.25F);
    for (const raytracer::Material& glass : materials.subspan(1)) EXPECT_EQ(glass.finish, raytracer::Finish::kGlass);
  }
}

TEST_F(SceneFiles, AnObjReadsTheSameHoweverItIsTyped) {
  const std::string clean = "v -1.5 -1 0\nv 1 -1.5 0\nv 0 1.5 0\nvn 0 0 1\nmtllib _\nusemtl #1\nf 1//1 2//1 3//1\n";
  write_file(at("_"), "newmtl #1\nKd 0.25\n");
  const Words flags{"--file=m.obj", "--environment=2", "--fov=4"};
  for (const std::string& text : spellings_of(clean) + Words{edited(clean, "^v .*", "$& 1 0 0 1")}) {
    SCOPED_TRACE(testing::PrintToString(text));
    write_file(at("m.obj"), text);
    EXPECT_THAT(read_scene(at("m.obj")).warnings, testing::IsEmpty());
    EXPECT_THAT(radiance(flags), Each(FloatNear(0.5F, 1e-5F)));
    const Mesh mesh = decode_mesh(text, ".obj");
    ASSERT_EQ(mesh.vertices.size(), 3U);
    EXPECT_EQ(mesh.vertices[1].position, (Vec3f{1, -1.5F, 0}));
  }
}

TEST_F(SceneFiles, AnMtlThatCannotBeUsedIsAWarningThatSaysWhy) {
  write_file(at("m.obj"), std::string("mtllib m.mtl\n") + kSquare);
  for (const auto& [text, cause] :
       std::vector<std::array<std::string, 2>>{{"", "is empty"},
                                               {std::string("\xFF\xFEn\0e\0w\0m\0t\0l\0 \0a\0\n\0", 20), "not UTF-8"},
                                               {"newmtl a\nKd 0.1;0.2;0.3\n", "Kd \"0.1;0.2;0.3\" needs three numbers"},
                                               {"newmtl A\nKd 1 1 1\n", "defines its material \"a\""}}) {
    write_file(at("m.mtl"), text);
    EXPECT_THAT(read_scene(at("m.obj")).warnings, testing::ElementsAre(HasSubstr(cause)));
  }
}

TEST_F(SceneFiles, ABrokenModelIsRefused) {
  const std::string ply = std::string(kPlyVertices) + "3 0 1 ";
  for (const auto& [name, text, cause] : std::vector<std::array<std::string, 3>>{
           {"m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2\n", "no triangles"},
           {"m.obj", "# nothing but a comment\n", "no triangles"},
           {"m.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "no triangles"},
           {"m.obj", "v 0 0 0\nv 1 nan 0\nv 0 1 0\nf 1 2 3\n", "not finite"},
           {"m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "out of range"},
           {"m.obj", "v 0,0,0\nv 1,0,0\nv 0,1,0\nf 1 2 3\n", "needs three numbers"},
           {"m.obj", std::string("\xFF\xFEv\0 \0", 6), "not UTF-8"},
           {"m.ply", ply + "7\n", "out of range"},
           {"m.ply", kPlyVertices, "promises 4 rows, and it has 3"},
           {"m.ply", std::string(kPlyVertices) + "0\n", "no corners"},
           {"m.ply", ply, "too few numbers"},
           {"m.stl", "solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n",
            "endsolid"},
           {"m.stl", std::string(80, ' ') + std::string("\2\0\0\0", 4) + std::string(50, 0), "promises 2 triangles"},
           {"m.glb", "glTF, but not really", "cannot be read"},
           {"m.fbx", "anything", "is not a model"}}) {
    write_file(at(name), text);
    expect_refusal({"raytracer", "--file=" + name, "--json"}, 2, cause);
  }
  write_file(at("m.ply"), ply + "2\n");
  write_file(at("m.STL"),
             "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
             "0\nendloop\nendfacet\nendsolid a\n");
  for (const char* name : {"m.ply", "m.STL"}) EXPECT_EQ(read_scene(at(name)).scene.shapes.size(), 1U);
}

TEST_F(SceneFiles, TextPlyAndStlReadTheSameHoweverTheyAreTyped) {
  const std::string stl =
      "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
      "endsolid a\n";
  write_file(at("m.obj"), "v 0 0 0\nv 1.5 0 0\nv 0 1 0\nf 1 2 3\n");
  const std::vector<float> expected = radiance({"--file=m.obj", "--environment=1"});
  for (const auto& [name, clean] : {std::pair("m.ply", std::string(kPlyVertices) + "3 0 1 2\n"), {"m.STL", stl}}) {
    for (const std::string& text : layouts_of(clean)) {
      SCOPED_TRACE(testing::PrintToString(text));
      write_file(at(name), text);
      EXPECT_THAT(radiance({std::string("--file=") + name, "--environment=1"}),
                  testing::Pointwise(FloatNear(1e-5F), expected));
    }
  }
}

TEST_F(SceneFiles, EveryPublicModelIsInSightAndLit) {
  const std::filesystem::path folder = KERNELSCOPE_TEST_DATA "/meshes";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "needs " << folder;
  for (const std::filesystem::path& path : std::filesystem::recursive_directory_iterator(folder)) {
    if (std::ranges::count(kSceneExtensions, extension_of(path)) == 0) continue;
    const Words flags{"--file=" + path.string(), "--samples=8", "--bounces=4"};
    const std::vector<float> lit = radiance(flags);
    EXPECT_GT(mean_of(lit), 0.01) << path;
    EXPECT_NE(radiance(flags + Words{"--bounces=0"}), lit) << path;
  }
}

TEST_F(SceneFiles, TheHerdIsHitAsPublished) {
  const std::string spot = KERNELSCOPE_TEST_DATA "/meshes/spot.obj";
  if (!std::filesystem::exists(spot)) GTEST_SKIP() << "needs " << spot;
  const Json result =
      json({"raytracer", "--benchmark", "--device=cpu", "--case=*/primary*", "--file=" + spot}).at("results").at(0);
  EXPECT_EQ(result.at("verified"), true);
  EXPECT_EQ(result.at("figures").at("triangles"), 1264896);
  EXPECT_NEAR(result.at("figures").at("percent_hit"), 63.23, 0.1);
  EXPECT_NEAR(result.at("figures").at("mean_distance"), 8.192, 0.01);
}

}  // namespace
}  // namespace kernelscope
