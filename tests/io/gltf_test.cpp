// What glTF's core and extensions ask of a renderer, on a square whose radiance is known.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <numbers>

#include "app/core/json.h"
#include "app/io/mesh/scene_file.h"
#include "tests/support/process.h"
#include "tests/support/renders.h"

namespace kernelscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Quarters kBoard{kRed, kGreen, kBlue, kWhite};

/// It starts as the square, glowing with the board.
class Gltf : public Renders {
 protected:
  Gltf() {
    write_picture(at("my board.png"), board());
    root = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "images": [{"uri": "my%20board.png"}], "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0},
                       "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}],
        "meshes": [{"primitives": [{"material": 0}]}]})");
    primitive()["attributes"] = {{"POSITION", add<float>("VEC3", {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0})},
                                 {"TEXCOORD_0", add<float>("VEC2", {0, 1, 1, 1, 1, 0, 0, 0})}};
    primitive()["indices"] = add<std::uint8_t>("SCALAR", {0, 1, 2, 0, 2, 3});
  }

  std::size_t add_view(std::string_view bytes) {
    root["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
    buffer.append(bytes).resize(round_up<std::size_t>(buffer.size(), 4));
    return root["bufferViews"].size() - 1;
  }

  template <typename T>
  std::size_t add(const std::string& type, const std::vector<T>& values, bool is_normalised = false) {
    const int code = std::is_floating_point_v<T> ? 5126 : 5118 + (2 * sizeof(T)) + std::is_unsigned_v<T>;
    const std::size_t width =
        std::map<std::string, int>{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}.at(type);
    const std::size_t view = add_view({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
    root["accessors"].push_back({{"bufferView", view},
                                 {"componentType", code},
                                 {"type", type},
                                 {"count", values.size() / width},
                                 {"normalized", is_normalised}});
    return root["accessors"].size() - 1;
  }

  Json& primitive() { return root["meshes"][0]["primitives"][0]; }
  Json& material() { return root["materials"][0]; }
  Json& node() { return root["nodes"][0]; }

  std::string write() {
    write_file(at("é 1.bin"), buffer);
    root["buffers"] = {{{"uri", "%C3%A9%201.bin"}, {"byteLength", buffer.size()}}};
    write_file(at("m.gltf"), root.dump());
    return "m.gltf";
  }

  void make_unlit() {
    material() = Json::parse(
        R"({"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  }

  Json root;
  std::string buffer;
};

TEST_P(Gltf, EncodedUrisWebpAndEmissiveStrength) {
  expect_radiance(write(), "0", kBoard);
  write_picture(at("b.webp"), board());
  root["images"][0]["uri"] = "b.webp";
  root["textures"][0] = Json::parse(R"({"extensions": {"EXT_texture_webp": {"source": 0}}})");
  material()["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = 4;
  expect_radiance(write(), "0", {kRed * 4, kGreen * 4, kBlue * 4, kWhite * 4});
}

TEST_P(Gltf, TextureTransformsScaleThenTurnThenShift) {
  Json& transform = material()["emissiveTexture"]["extensions"]["KHR_texture_transform"];
  transform = {{"scale", {0.5, 1}}, {"offset", {0.5, 0}}};
  expect_radiance(write(), "0", {kGreen, kGreen, kWhite, kWhite});
  // A quarter turn takes (u, v) to (v, -u).
  material()["emissiveTexture"]["extensions"]["KHR_texture_transform"] = {{"rotation", std::numbers::pi / 2}};
  expect_radiance(write(), "0", {kBlue, kRed, kWhite, kGreen});
}

TEST_P(Gltf, TwoTexturesMayUseDifferentUvSets) {
  write_picture(at("my board.png"), board({255, 255, 255, 0}));
  primitive()["attributes"]["TEXCOORD_1"] = add<std::uint8_t>("VEC2", {255, 0, 0, 0, 0, 255, 255, 255}, true);
  material()["pbrMetallicRoughness"]["baseColorTexture"] = {{"index", 0}, {"texCoord", 1}};
  material()["alphaMode"] = "MASK";
  expect_radiance(write(), "0", {kBlack, kGreen, kBlue, kWhite});
}

TEST_P(Gltf, AlphaMasksOrBlends) {
  write_picture(at("my board.png"), board({0, 102, 153, 255}));
  make_unlit();
  const Vec3f sky = kWhite * 0.5F;
  expect_radiance(write(), "0.5", kBoard);
  material()["alphaMode"] = "MASK";
  expect_radiance(write(), "0.5", {sky, sky, kBlue, kWhite});
  material()["alphaCutoff"] = 0.3;
  expect_radiance(write(), "0.5", {sky, kGreen, kBlue, kWhite});
  material()["alphaMode"] = "BLEND";  // 1,024 samples a quarter have a deviation of 0.008
  expect_radiance(write(), "0.5", {sky, mix(sky, kGreen, 0.4F), mix(sky, kBlue, 0.6F), kWhite}, 0.035F);
}

TEST_P(Gltf, VertexColorsAreLinearAndMultiply) {
  make_unlit();
  primitive()["attributes"]["COLOR_0"] = add<std::uint16_t>("VEC4", std::vector<std::uint16_t>(16, 16384), true);
  expect_radiance(write(), "0", {kRed / 4, kGreen / 4, kBlue / 4, kWhite / 4});
}

TEST_P(Gltf, ANormalMapsGreenPointsUp) {
  // A mirror tilts by 45 degrees towards the top of its texture, and so shows a lamp that lies above it, out of sight.
  write_picture(at("n.png"), {{2, 1}, {{128, 218, 218, 255}, {128, 37, 218, 255}}});
  root["images"].push_back({{"uri", "n.png"}});
  root["samplers"] = {{{"magFilter", 9728}}};
  root["textures"].push_back({{"source", 1}, {"sampler", 0}});
  root["materials"].push_back(Json::parse(
      R"({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [1, 1, 1], "doubleSided": true})"));
  material() = Json::parse(R"({"pbrMetallicRoughness": {"roughnessFactor": 0}, "normalTexture": {"index": 1}})");
  const Json lamp{{"material", 1},
                  {"attributes", {{"POSITION", add<float>("VEC3", {-99, 9, -50, 99, 9, -50, 0, 9, 99})}}}};
  root["meshes"][0]["primitives"].push_back(lamp);
  expect_radiance(write(), "0", {kWhite, kBlack, kWhite, kBlack});
  // The file's own tangents win, and these are mirrored.
  primitive()["attributes"]["TANGENT"] = add<float>("VEC4", {1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1});
  expect_radiance(write(), "0", {kBlack, kWhite, kBlack, kWhite});
}

TEST_P(Gltf, SpecularGlossinessReflectsItsSpecularColor) {
  material() = Json::parse(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness":
      {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.5, 0.5, 0.5], "specularGlossinessTexture": {"index": 0}}}})");
  expect_radiance(write(), "1", {kRed / 2, kGreen / 2, kBlue / 2, kWhite / 2}, 0.02F);
}

TEST_P(Gltf, QuantisedInstancesAreEachPlaced) {
  primitive()["attributes"]["POSITION"] = add<std::int16_t>("VEC3", {-8, -8, 0, 8, -8, 0, 8, 8, 0, -8, 8, 0});
  material().erase("emissiveTexture");
  node()["scale"] = {0.5, 0.5, 0.5};
  node()["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", add<float>("VEC3", {-1, 1, 0, 1, -1, 0})},
      {"SCALE", add<float>("VEC3", {0.125F, 0.125F, 1, -0.125F, 0.125F, 1})}};  // the mirrored one keeps its front
  expect_radiance(write(), "0", {kWhite, kBlack, kBlack, kWhite});
}

TEST_P(Gltf, ASkinnedMeshFollowsItsJointsAndNotItsNode) {
  node().update({{"skin", 0}, {"translation", {50, 0, 0}}});
  root["nodes"].push_back({{"rotation", {0, 0, 1, 0}}, {"translation", {-3, 0, 0}}});  // half a turn
  root["skins"] = {{{"joints", {1}},
                    {"inverseBindMatrices", add<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -3, 0, 0, 1})}}};
  primitive()["attributes"]["JOINTS_0"] = add("VEC4", std::vector<std::uint8_t>(16));
  primitive()["attributes"]["WEIGHTS_0"] = add("VEC4", std::vector<std::uint8_t>(16, 64), true);
  expect_radiance(write(), "0", {kWhite, kBlue, kGreen, kRed});
}

TEST_P(Gltf, AMorphTargetMayBeSparseAndAStripIsWoundBothWays) {
  primitive()["mode"] = 5;
  primitive()["indices"] = add<std::uint16_t>("SCALAR", {3, 0, 2, 1});
  expect_radiance(write(), "0", kBoard);
  // Half of the target pulls the right edge to the middle.
  const Json values = root["accessors"][add<float>("VEC3", {-2, 0, 0, -2, 0, 0})];
  const Json places = root["accessors"][add<std::uint8_t>("SCALAR", {1, 2})];
  root["accessors"].push_back({{"componentType", 5126},
                               {"type", "VEC3"},
                               {"count", 4},
                               {"sparse", {{"count", 2}, {"indices", places}, {"values", values}}}});
  primitive()["targets"] = {{{"POSITION", root["accessors"].size() - 1}}};
  root["meshes"][0]["weights"] = {0.5};
  material().erase("emissiveTexture");
  expect_radiance(write(), "0", {kWhite, kBlack, kWhite, kBlack});
}

TEST_P(Gltf, WhatGltfpackWrites) {
  write();
  if (run_to_end({"gltfpack", "-v"}).status != 0) GTEST_SKIP() << "needs gltfpack";
  for (const char* compression : {"-c", "-cc"}) {
    ASSERT_EQ(run_to_end({"gltfpack", "-i", at("m.gltf"), "-o", at("packed.glb"), compression}).status, 0);
    EXPECT_THAT(read_file(at("packed.glb"), kMebibyte), HasSubstr("EXT_meshopt_compression"));
    expect_radiance("packed.glb", "0", kBoard);
  }
  const std::string packed = read_file(at("packed.glb"), kMebibyte);
  write_file(at("packed.glb"), packed.substr(0, packed.size() - 4));
  EXPECT_THAT([&] { read_scene(at("packed.glb")); }, refuses_with("truncated"));
}

TEST_P(Gltf, Draco) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const std::array<float, 9> corners{-9, 0, 0, 9, 0, 0, 0, 9, 0};
  const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), corners.data(), &corners[3], &corners[6]);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  material().erase("emissiveTexture");
  root["accessors"][0].erase("bufferView");
  const std::size_t view = add_view({packed.data(), packed.size()});
  primitive()["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", view}, {"attributes", {{"POSITION", 0}}}};
  expect_radiance(write(), "0", {kWhite, kWhite, kBlack, kBlack});
}

TEST_P(Gltf, WhatIsIgnoredIsSaidOnceAndWhatIsRequiredIsRefused) {
  root["extensionsUsed"] = {"KHR_materials_sheen", "KHR_texture_transform"};
  root["cameras"] = {Json::object(), Json::object()};
  EXPECT_THAT(read_scene(at(write())).warnings, ElementsAre("not used: KHR_materials_sheen, cameras"));
  root["extensionsRequired"] = {"KHR_texture_basisu"};
  EXPECT_THAT([&] { read_scene(at(write())); }, refuses_with("requires the extension \"KHR_texture_basisu\""));
  root.erase("extensionsRequired");
  root["accessors"][0]["count"] = 1000;
  EXPECT_THAT([&] { read_scene(at(write())); }, refuses_with("past the end"));
}

ON_EACH_DEVICE(Gltf);

}  // namespace
}  // namespace kernelscope
