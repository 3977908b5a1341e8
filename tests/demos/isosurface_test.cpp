#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "app/demos/volumes/surface_checks.h"
#include "kernels/isosurface/fields.h"
#include "kernels/isosurface/marcher.h"
#include "kernels/isosurface/perlin.h"
#include "kernels/runtime/random.h"
#include "tests/support/devices.h"

namespace kernelscope::isosurface {
namespace {

using Isosurface = OnEachDevice;

constexpr Size kView{32, 18};

Mesh march(Device device, Kernel kernel, const std::vector<float>& values, Vec3i extent, float iso = 0) {
  const Buffer<float> field(device, values);
  return Marcher(device).extract(kernel, {field.data(), extent}, iso);
}

bool is_right(const std::vector<float>& values, Vec3i extent, const Mesh& mesh, float iso = 0) {
  SurfaceErrors errors;
  errors.add({values.data(), extent}, iso, mesh);
  Checks checks(Checks::Coverage::kEveryElement);
  errors.report(checks);
  return checks.all_passed();
}

TEST(CaseTable, AnyTwoCellsAgreeOnTheFaceThatTheyShare) {
  constexpr int kSamples = 12;
  Marcher marcher(Device::cpu());
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3i pair = all_axes(2) + axis_step(axis);
    const Vec3i extent = pair + all_axes(2);  // walled in, so that the surface must close
    for (int inside = 1; inside < 1 << kSamples; ++inside) {
      std::vector<float> values(count_of(extent), -1);
      for (int sample = 0; sample < kSamples; ++sample) {
        if (((inside >> sample) & 1) != 0) values[index_in(extent, point_in(pair, sample) + all_axes(1))] = 1;
      }
      const MeshMeasures found = measure(marcher.extract(Kernel::kSimple, {values.data(), extent}, 0), extent);
      ASSERT_EQ(found.flaws + found.open_edges, 0) << inside;
      ASSERT_GT(found.volume, 0) << inside;
    }
  }
}

TEST_P(Isosurface, BothKernelsMeshRandomFieldsOfAnyShapeAlike) {
  Random random(5);
  for (const int width : {2, 31, 32, 33, 64, 65, 97, 257, 290}) {
    const Vec3i extent{width, 2 + static_cast<int>(random.below(7)), 2 + static_cast<int>(random.below(7))};
    std::vector<float> values(count_of(extent));
    // Few levels, so that many samples equal the iso value.
    for (float& value : values) value = static_cast<float>(random.below(4));
    const Mesh tuned = march(device(), Kernel::kTuned, values, extent, 1);
    EXPECT_TRUE(is_right(values, extent, tuned, 1)) << width;
    EXPECT_EQ(tuned.triangles, march(device(), Kernel::kSimple, values, extent, 1).triangles) << width;
  }
}

TEST_P(Isosurface, HugeAndTinyValuesGiveFiniteVertices) {
  for (const float scale : {3e38F, 1e-30F}) {
    const Mesh mesh =
        march(device(), Kernel::kTuned, {scale, -scale, -scale, -scale, -scale, -scale, -scale, -scale}, all_axes(2));
    ASSERT_EQ(mesh.vertices.size(), 3);
    EXPECT_EQ(mesh.vertices[0].position, (Vec3f{0.5F, 0, 0}));
    EXPECT_NEAR(length(mesh.vertices[0].normal), 1, 1e-6);
  }
}

TEST(SurfaceCheck, CatchesAHoleAFlipANanAndNothing) {
  std::vector<float> values(64, -1);
  values[21] = values[22] = 2;
  const Mesh right = march(Device::cpu(), Kernel::kTuned, values, all_axes(4));
  const auto passes_after = [&](const std::function<void(Mesh&)>& harm) {
    Mesh mesh = right;
    harm(mesh);
    return is_right(values, all_axes(4), mesh);
  };
  EXPECT_TRUE(passes_after([](Mesh& /*mesh*/) {}));
  EXPECT_FALSE(passes_after([](Mesh& mesh) { mesh.triangles.pop_back(); }));
  EXPECT_FALSE(passes_after([](Mesh& mesh) { std::swap(mesh.triangles[3][0], mesh.triangles[3][1]); }));
  EXPECT_FALSE(passes_after([](Mesh& mesh) { mesh.triangles[0][0] = UINT32_MAX; }));
  EXPECT_FALSE(passes_after([](Mesh& mesh) { mesh.vertices[0].position.x = NAN; }));
  EXPECT_FALSE(passes_after([](Mesh& mesh) { mesh.vertices[2].normal = -mesh.vertices[2].normal; }));
  EXPECT_FALSE(passes_after([](Mesh& mesh) { mesh = {}; }));
}

TEST(SurfaceCheck, NamesTheFirstFlawAndItsPlace) {
  // A tetrahedron, well inside its grid.
  const Mesh right{.vertices = {{{1, 1, 1}, {}}, {{2, 1, 1}, {}}, {{1, 2, 1}, {}}, {{1, 1, 1.5F}, {}}},
                   .triangles = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {0, 3, 2}}};
  const auto harmed = [&](const std::function<void(Mesh&)>& harm) {
    Mesh mesh = right;
    harm(mesh);
    return mesh;
  };
  const auto flaw_after = [&](const auto& harm) { return measure(harmed(harm), all_axes(9)).first_flaw; };
  const std::string edge = "the edge of triangle 0 from vertex 0 at (1, 1, 1) to vertex 2 at (1, 2, 1)";
  EXPECT_EQ(measure(right, all_axes(9)).first_flaw, "");
  EXPECT_EQ(flaw_after([](Mesh& mesh) { mesh.triangles[3] = {0, 2, 3}; }),
            edge + " is also in another triangle, in the same direction");
  EXPECT_EQ(flaw_after([](Mesh& mesh) { mesh.vertices[3].position.z = 3; }),
            "the edge of triangle 1 from vertex 1 at (2, 1, 1) to vertex 3 at (1, 1, 3) does not fit in one cell");
  EXPECT_EQ(flaw_after([](Mesh& mesh) { mesh.triangles[2][1] = 7; }),
            "triangle 2 names vertex 7, but there are only 4");
  EXPECT_EQ(flaw_after([](Mesh& mesh) { mesh.vertices.push_back({{4, 5, 6}, {}}); }),
            "vertex 4 at (4, 5, 6) is in no triangle");

  const Mesh with_hole = harmed([](Mesh& mesh) { mesh.triangles.pop_back(); });
  EXPECT_EQ(measure(with_hole, all_axes(9)).first_open_edge, edge);
  const std::vector<float> values(64, -1);
  SurfaceErrors errors;
  errors.add({values.data(), all_axes(4)}, 0, with_hole);
  Checks checks(Checks::Coverage::kEveryElement);
  errors.report(checks);
  EXPECT_THAT(checks.results().back().text(),
              testing::EndsWith("has 3 flaws; the first is that " + edge + " has no triangle on its other side"));
}

TEST(Perlin, IsZeroOnItsLatticeSmoothAcrossItAndPeriodic) {
  Random random(2);
  float largest = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const Vec3f place = Vec3d{random.uniform(-9, 9), random.uniform(-9, 9), random.uniform(-9, 9)}.as<float>();
    const Vec3f on_face{std::round(place.x), place.y, place.z};
    EXPECT_EQ(perlin(floor_of(place).as<float>(), 8, 1), 0);
    EXPECT_NEAR(perlin(on_face - Vec3f{1e-3F, 0, 0}, 8, 1), perlin(on_face, 8, 1), 3e-3);
    EXPECT_NEAR(perlin(place + Vec3f{8, -8, 16}, 8, 1), perlin(place, 8, 1), 1e-4);
    largest = std::max(largest, std::abs(perlin(place, 8, 1)));
  }
  EXPECT_THAT(largest, testing::AllOf(testing::Gt(0.5), testing::Lt(1.5)));
}

TEST_P(Isosurface, TheTunedFieldIsTheCpusSimpleOne) {
  constexpr Vec3i kExtent{9, 41, 7};
  for (const Shape shape : {Shape::kTerrain, Shape::kCaves, Shape::kSphere}) {
    const auto filled = [&](Device where, Kernel kernel) {
      Buffer<float> values(where, count_of(kExtent));
      values.fill_with_byte(kFloatPoison);
      fill_field(where, kernel, {shape, 77}, {-3, -1, 150}, kExtent, values.span());
      return values.download();
    };
    EXPECT_THAT(filled(device(), Kernel::kTuned),
                testing::Pointwise(testing::FloatNear(1e-5F), filled(Device::cpu(), Kernel::kSimple)));
  }
}

TEST_P(Isosurface, TheSphereIsCenteredAndALargerSurfaceGrowsTheBuffer) {
  const auto runner =
      start({.demo = "isosurface", .settings = {{"field", "sphere"}, {"resolution", "64"}, {"iso", "0.3"}}});
  runner->step(kView, 0);
  const std::size_t small = runner->canvas().layer(LayerKind::kTriangles).bytes;
  runner->parameters().set({"iso", "0"});
  runner->step(kView, 0);
  runner->step(kView, 0);  // which only keeps the mesh
  EXPECT_GT(runner->canvas().layer(LayerKind::kTriangles).bytes, 10 * small);
  const auto mesh = std::get<Mesh>(runner->demo().results(runner->canvas(), ".ply"));
  constexpr double kRadius = 0.4 * 64;
  for (const MeshVertex& vertex : mesh.vertices) ASSERT_NEAR(length(vertex.position - all_axes(31.5F)), kRadius, 0.01);
  const MeshMeasures found = measure(mesh, all_axes(64));
  EXPECT_NEAR(found.area / (4 * std::numbers::pi * kRadius * kRadius), 1, 0.002);
  EXPECT_EQ(found.euler_characteristic, 2);
}

TEST_P(Isosurface, LookingRoundGrowsTheMeshAndLosesNoBlock) {
  const auto runner =
      start({.demo = "isosurface",
             .settings = {{"resolution", "24"}, {"octaves", "4"}, {"eye", "0,0,0"}, {"target", "0,0,-1"}}});
  runner->step(kView, 0);
  const std::size_t first = runner->canvas().layer(LayerKind::kVertices).bytes;
  for (const char* target : {"1,0,0", "0,0,1", "-1,0,0"}) {
    runner->parameters().set({"target", target});
    runner->step(kView, 0);
  }
  EXPECT_GT(runner->canvas().layer(LayerKind::kVertices).bytes, first);
  EXPECT_TRUE(is_verified(*runner, Checks::Coverage::kEveryElement));
}

TEST_P(Isosurface, ALongFlightHasNoCracksAndFlatMemory) {
  // At this speed the land repeats every 32 s, and 13 samples to a side do not divide into blocks.
  const auto runner =
      start({.demo = "isosurface", .settings = {{"resolution", "13"}, {"octaves", "2"}, {"speed", "2"}}});
  std::size_t settled = 0;
  for (int frame = 0; frame < 400; ++frame) {
    runner->step(kView, frame * 0.25);
    if (frame == 200) settled = allocated_bytes();
    if (frame % 38 == 0) {
      ASSERT_TRUE(is_verified(*runner, Checks::Coverage::kEveryElement)) << frame;
    }
  }
  EXPECT_EQ(allocated_bytes(), settled);
  runner->step(kView, 1e9);
  EXPECT_TRUE(is_verified(*runner));
}

ON_EACH_DEVICE(Isosurface);

}  // namespace
}  // namespace kernelscope::isosurface
