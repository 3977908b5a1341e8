#include <gmock/gmock.h>

#include <cmath>

#include <numbers>

#include "app/demos/volumes/fusion_checks.h"
#include "kernels/fusion/map_mesh.h"
#include "kernels/fusion/reference.h"
#include "kernels/isosurface/reference.h"
#include "tests/support/devices.h"

namespace kernelscope::fusion {
namespace {

using Fusion = OnEachDevice;

constexpr Size kView{61, 47};

/// A wall that faces the sensor.
DepthFrame wall(Device device, std::uint16_t millimetres, Vec3f position = {}) {
  const std::vector<std::uint16_t> depths(kView.area(), millimetres);
  return {{kView, 80, 80, 30, 23, {.position = position}}, {device, depths}, {}};
}

std::vector<Hit> cast(Kernel kernel, const VoxelMap& map, const Pinhole& camera) {
  Caster caster;
  caster.cast(kernel, map, camera);
  return caster.download();
}

void circle(VoxelMap& map, Kernel kernel, const Sensor& sensor) {
  DepthFrame frame;
  for (int shot = 0; shot < sensor.shots; ++shot) {
    take_shot(map.device(), sensor, shot, frame);
    map.fuse(kernel, frame.view());
  }
}

TEST_P(Fusion, TwoWallsFuseToTheirMeanAnywhere) {
  for (const Kernel kernel : {Kernel::kTuned, Kernel::kSimple}) {
    for (const Vec3f position : {Vec3f{}, Vec3f{-37.3F, 21.9F, -1.004F}}) {
      VoxelMap map(device(), 0.01F);
      for (const std::uint16_t depth : std::array<std::uint16_t, 2>{1000, 1006})
        map.fuse(kernel, wall(device(), depth, position).view());
      Pinhole nearer = wall(device(), 0, position).sensor;
      for (const float gap : {0.5F, 0.02F}) {  // the second is inside the blocks
        nearer.pose.position.z = position.z + 1.003F - gap;
        for (const Hit& hit : cast(kernel, map, nearer)) {
          ASSERT_NEAR(hit.depth, gap, 1e-4);
          ASSERT_NEAR(hit.normal.z, -1, 1e-4);
        }
      }
    }
  }
}

TEST_P(Fusion, AWallSeenAtASlantIsThinAndYetNoRayStepsOverIt) {
  // The wall is z = 1 + x tan 60°, so the voxels that know of it lie within two voxels of it on either side.
  const float tangent = std::numbers::sqrt3_v<float>;
  std::vector<std::uint16_t> depths(kView.area());
  for (std::size_t i = 0; i < depths.size(); ++i) {
    const auto across = static_cast<float>(position_of(i, kView.width).x - 30) / 400;
    depths[i] = static_cast<std::uint16_t>(std::lround(1000 / (1 - (tangent * across))));
  }
  const DepthFrame slanted{{kView, 400, 400, 30, 23, {}}, {device(), depths}, {}};
  Pinhole head_on{kView, 240, 240, 30, 23, {}};
  head_on.pose.forward = {-tangent / 2, 0, 0.5F};
  head_on.pose.right = {0.5F, 0, tangent / 2};
  head_on.pose.position = Vec3f{0, 0, 1} - (head_on.pose.forward * 0.3F);
  for (const Kernel kernel : {Kernel::kTuned, Kernel::kSimple}) {
    VoxelMap map(device(), 0.01F);
    map.fuse(kernel, slanted.view());
    for (const Hit& hit : cast(kernel, map, head_on)) ASSERT_NEAR(hit.depth, 0.3, 0.005);
  }
}

TEST_P(Fusion, InvalidDepthsMakeNothing) {
  VoxelMap map(device(), 0.01F);
  for (const std::uint16_t depth : std::array<std::uint16_t, 2>{0, 65535})
    map.fuse(Kernel::kTuned, wall(device(), depth).view());
  EXPECT_EQ(map.blocks(), 0);
  EXPECT_THAT(cast(Kernel::kTuned, map, wall(device(), 0).sensor), testing::Each(testing::Field(&Hit::depth, 0)));
  EXPECT_EQ(mesh_of(map.download()), Mesh());
}

TEST_P(Fusion, ATableThatStartsTooSmallGrowsAndLosesNothing) {
  VoxelMap tiny(device(), 0.02F, 1);
  VoxelMap roomy(device(), 0.02F, 1 << 14);
  for (VoxelMap* map : {&tiny, &roomy}) circle(*map, Kernel::kTuned, {.width = 120, .shots = 5});
  EXPECT_GT(tiny.blocks(), 300);
  EXPECT_EQ(tiny.blocks(), roomy.blocks());
  EXPECT_TRUE(mesh_of(tiny.download()) == mesh_of(roomy.download()));
}

TEST_P(Fusion, MemoryFollowsTheSurface) {
  std::vector<double> blocks;
  for (const float voxel : {0.02F, 0.005F}) {
    VoxelMap map(device(), voxel);
    circle(map, Kernel::kTuned, {.width = 200, .shots = 2, .noise = 0});
    blocks.push_back(map.blocks());
  }
  EXPECT_THAT(blocks[1] / blocks[0], testing::AllOf(testing::Gt(8), testing::Lt(20)));  // a solid would have 64
}

TEST_P(Fusion, FramesAverageTheNoiseAwayAndTheMeshLiesOnTheScene) {
  const auto fused = [](int shots) {
    VoxelMap map(device(), 0.02F);
    circle(map, Kernel::kTuned, {.width = 200, .shots = shots, .noise = 0.003F});
    return mesh_of(map.download());
  };
  const auto median_error = [](const Mesh& mesh) {
    std::vector<double> errors;
    errors.reserve(mesh.vertices.size());
    for (const MeshVertex& vertex : mesh.vertices)
      errors.push_back(distance_to_still_life(vertex.position.as<double>()));
    std::ranges::sort(errors);
    return errors.at(errors.size() / 2);
  };
  const Mesh many = fused(30);
  EXPECT_LT(median_error(many), 0.002);
  EXPECT_LT(median_error(many), median_error(fused(1)) / 2);
  EXPECT_EQ(many.colors.size(), many.vertices.size());
  const auto top_of_ball = std::ranges::min_element(
      many.vertices, {}, [](const MeshVertex& vertex) { return length(vertex.position - Vec3f{-0.12F, 0.46F, 0.2F}); });
  EXPECT_GT(top_of_ball->normal.y, 0.9);
  EXPECT_THAT(many.colors.at(top_of_ball - many.vertices.begin()),
              testing::FieldsAre(testing::Gt(200), testing::Lt(100), testing::Lt(100), 255));
}

TEST_P(Fusion, AWallsMeshHasNoSeams) {
  VoxelMap map(device(), 0.01F);
  map.fuse(Kernel::kTuned, wall(device(), 1275).view());  // between the last voxel of a chunk and the next chunk
  const Mesh mesh = mesh_of(map.download());
  const isosurface::MeshMeasures found = isosurface::measure(mesh, {});
  EXPECT_EQ(found.euler_characteristic, 1);
  EXPECT_NEAR(found.area, 1.275 * 1.275 * 61 * 47 / 80 / 80, 0.03);
  EXPECT_TRUE(mesh.colors.empty());
}

TEST_P(Fusion, TheCheckCatchesAMapOfSomethingElse) {
  DepthSequence sequence;
  sequence.sensor = {.width = 96, .noise = 0};
  const auto passes = [&](Vec3f slip) {
    DepthFrame frame;
    sequence.take(device(), 0, frame);
    DepthView slipped = frame.view();
    slipped.sensor.pose.position += slip;
    VoxelMap map(device(), 0.02F);
    map.fuse(Kernel::kTuned, slipped);
    Checks checks(Checks::Coverage::kSample);
    check_map(Kernel::kTuned, map, sequence, frame, frame, checks);
    return checks.all_passed();
  };
  EXPECT_TRUE(passes({}));
  EXPECT_FALSE(passes({0, 0.02F, 0}));
  EXPECT_FALSE(passes({0, 50, 0}));
}

TEST_P(Fusion, EveryViewIsAnotherPicture) {
  const auto runner = start({.demo = "fusion", .settings = {{"pixels", "80"}, {"shots", "2"}, {"voxel", "0.03"}}});
  std::vector<std::vector<Rgba8>> pictures;
  runner->step(kView, 0);
  for (const Setting& setting : {Setting{"view", "shaded"},
                                 {"normals", "depth"},
                                 {"view", "normals"},
                                 {"view", "depth"},
                                 {"view", "intervals"},
                                 {"camera", "sensor"}}) {
    runner->parameters().set(setting);
    runner->step(kView, 0);
    const std::vector<Rgba8> picture = runner->canvas().read<Rgba8>(LayerKind::kImage);
    EXPECT_EQ(std::ranges::count(pictures, picture), 0) << setting.second;
    pictures.push_back(picture);
  }
}

ON_EACH_DEVICE(Fusion);

}  // namespace
}  // namespace kernelscope::fusion
