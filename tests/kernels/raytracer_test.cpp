#include "app/demos/raytracer/raytracer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/core/pacer.h"
#include "app/demos/raytracer/checks.h"
#include "app/demos/raytracer/hierarchy_checks.h"
#include "kernels/raytracer/built_in_scenes.h"
#include "kernels/raytracer/reference.h"

namespace kernelscope::raytracer {
namespace {

constexpr Size kSize{37, 21};

Checks new_checks() { return Checks(Checks::Coverage::kEveryElement); }

testing::AssertionResult passed(const Checks& checks) {
  if (checks.all_passed()) return testing::AssertionSuccess();
  testing::AssertionResult failure = testing::AssertionFailure();
  for (const Check& check : checks.results()) {
    if (!check.passed()) failure << check.name << ": " << check.error << " > " << check.tolerance << "\n";
  }
  return failure;
}

/// The demo on the CPU, with no GL.
struct Session {
  std::unique_ptr<Demo> demo = raytracer_demo().make();
  Parameters parameters;
  Canvas canvas{std::make_unique<DeviceStorage>(Device::cpu())};
  Frame frame{.size = kSize};

  explicit Session(const std::string& scene = "cornell") {
    demo->declare(parameters);
    parameters.set({"scene", scene});
    parameters.set({"samples", "2"});
    parameters.follow_defaults();
    frame.camera = demo->home_camera().value_or(Camera{});
    canvas.poison_new_layers();
  }

  /// Returns the samples a pixel after it.
  double step() {
    demo->prepare(frame);
    Canvas::Access access(canvas);
    demo->step(frame, canvas);
    access.publish();
    return std::get<double>(demo->report(frame, canvas, 0).front().value);
  }
  [[nodiscard]] std::vector<float> radiance() const { return std::get<Array>(demo->results(canvas, ".npy")).values; }
  [[nodiscard]] testing::AssertionResult verifies() const {
    Checks checks = new_checks();
    demo->verify(frame, canvas, checks);
    return passed(checks);
  }
};

TEST(RaytracerRadiance, MatchesKnownScenes) {
  Checks checks = new_checks();
  check_known_scenes(Device::cpu(), Kernel::kSimple, checks);
  EXPECT_TRUE(passed(checks));
}

TEST(RaytracerRadiance, MatchesKnownScenesOnAGpu) {
  if (!Device::fastest().is_gpu()) GTEST_SKIP() << "needs a GPU";
  Checks checks = new_checks();
  for (const Kernel kernel : {Kernel::kSimple, Kernel::kTuned}) check_known_scenes(Device::fastest(), kernel, checks);
  check_random_hits(Device::fastest(), Kernel::kTuned, checks);
  EXPECT_TRUE(passed(checks));
}

TEST(RaytracerRadiance, TheCpuAndAGpuGiveOnePicture) {
  if (cuda_inventory().gpus.empty()) GTEST_SKIP() << "needs a GPU";
  const Session session;
  const CameraAxes axes = session.frame.camera.axes();
  const auto picture_on = [&](Device device) {
    const DeviceScene scene(device, build_scene(SceneName::kCornell, staging_of(SceneName::kCornell).lamp));
    Film film(device, kSize);
    film.expose(Kernel::kTuned, scene, {{session.frame.camera.eye, axes.right, axes.up, axes.forward, 0.3F}, 8},
                std::int64_t{256} * kPhases);
    return film.download();
  };
  const std::vector<Vec4f> on_cpu = picture_on(Device::cpu());
  const std::vector<Vec4f> on_gpu = picture_on(Device::fastest());
  for (std::size_t i = 0; i < on_cpu.size(); ++i)
    EXPECT_LE(length(on_gpu[i].xyz() - on_cpu[i].xyz()), 0.02 * (1 + length(on_cpu[i].xyz())));
}

TEST(RaytracerRadiance, CheckCatchesTwoPercentTooMuchLight) {
  for (KnownScene& known : known_scenes()) {
    known.radiance = known.radiance / 1.02;
    Checks checks = new_checks();
    check_known_scene(Device::cpu(), Kernel::kSimple, known, checks);
    EXPECT_FALSE(checks.all_passed()) << known.name;
  }
}

TEST(RaytracerRadiance, FireflyLimitFadesAsSamplesGather) {
  const std::vector<KnownScene> scenes = known_scenes();
  KnownScene room = *std::ranges::find(scenes, "glowing room, 2 bounces", &KnownScene::name);
  room.scene.firefly_limit = 0.05F;
  const DeviceScene scene(Device::cpu(), room.scene);
  Film film(Device::cpu(), {1, 1});
  film.expose(Kernel::kSimple, scene, room.shot, std::int64_t{16} * kPhases);
  EXPECT_LT(film.download().front().x, 0.95 * room.radiance.x);
  film.expose(Kernel::kSimple, scene, room.shot, std::int64_t{20'000} * kPhases);
  EXPECT_NEAR(film.download().front().x, room.radiance.x, 0.005 * room.radiance.x);
}

TEST(RaytracerBvh, FindsWhatBruteForceFinds) {
  Checks checks = new_checks();
  for (const Kernel kernel : {Kernel::kTuned, Kernel::kSimple}) check_random_hits(Device::cpu(), kernel, checks);
  EXPECT_TRUE(passed(checks));
}

TEST(RaytracerBvh, CheckCatchesAMissingOrMovedShape) {
  Random random(1);
  const Scene scene = random_scene(random, 3);
  const std::vector<Probe> probes = random_probes(random, 50'000);
  for (std::size_t index = 0; index < scene.shapes.size(); ++index) {
    Scene missing = scene;
    missing.shapes.erase(missing.shapes.begin() + static_cast<std::ptrdiff_t>(index));
    Scene moved = scene;
    moved.shapes[index].a.y += 0.01F;
    for (const Scene& wrong : {missing, moved}) {
      Checks checks = new_checks();
      check_hits(build_hierarchy(Device::cpu(), wrong.shapes), Kernel::kTuned, scene.shapes, probes, checks);
      EXPECT_FALSE(checks.all_passed()) << "shape " << index;
    }
  }
}

TEST(RaytracerBvh, CopesWithNoShapesAndWithManyInOnePlace) {
  Random random(1);
  Scene scene = random_scene(random, 0);
  for (const std::size_t count : {0, 500}) {
    while (scene.shapes.size() < count) scene.add_sphere({}, 1, 0);
    Checks checks = new_checks();
    const Hierarchy built = build_hierarchy(Device::cpu(), scene.shapes);
    check_hits(built, Kernel::kTuned, scene.shapes, random_probes(random, 200), checks);
    EXPECT_TRUE(passed(checks));
    EXPECT_LE(built.root.depth, kMaxBvhDepth);
  }
}

TEST(RaytracerBvh, CheckCatchesALostShapeAndABoxThatIsTooSmall) {
  Random random(1);
  const Scene scene = random_scene(random, 100);
  const auto passes_after = [&](void (*spoil)(Hierarchy&)) {
    Hierarchy built = build_hierarchy(Device::cpu(), scene.shapes);
    spoil(built);
    Checks checks = new_checks();
    check_hierarchy(built, scene.shapes, checks);
    return checks.all_passed();
  };
  EXPECT_TRUE(passes_after([](Hierarchy&) {}));
  EXPECT_FALSE(passes_after([](Hierarchy& built) { ++built.shapes.span()[7].material; }));
  EXPECT_FALSE(passes_after([](Hierarchy& built) { built.nodes.span()[built.root.link].x.z -= 0.01F; }));
  EXPECT_FALSE(passes_after([](Hierarchy& built) { built.nodes.span()[built.root.link].left = leaf_link(0, 0); }));
  EXPECT_FALSE(passes_after([](Hierarchy& built) { built.nodes.span()[built.root.link].left = built.root.link; }));
  EXPECT_FALSE(passes_after([](Hierarchy& built) { built.wide_nodes.span()[0].origin.y += 0.5F; }));
  EXPECT_FALSE(passes_after([](Hierarchy& built) { built.wide_nodes.span()[1].contents = 0; }));
}

TEST(RaytracerBvh, IsBuiltAlikeEveryTimeOnAGpu) {
  if (!Device::fastest().is_gpu()) GTEST_SKIP() << "needs a GPU";
  Random random(1);
  const Scene scene = random_scene(random, 300'000);
  const Hierarchy built = build_hierarchy(Device::fastest(), scene.shapes);
  Checks checks = new_checks();
  check_hierarchy(built, scene.shapes, checks);
  EXPECT_TRUE(passed(checks));
  for (int again = 0; again < 5; ++again) {
    EXPECT_TRUE(std::ranges::equal(build_hierarchy(Device::fastest(), scene.shapes).shapes.download(),
                                   built.shapes.download(), {}, &Shape::a, &Shape::a));
  }
}

TEST(RaytracerPicture, CheckCatchesFlippedUnwrittenAndWrongPixels) {
  const Session session;
  const Staging staging = staging_of(SceneName::kCornell);
  const CameraAxes axes = session.frame.camera.axes();
  const DeviceScene scene(Device::cpu(), build_scene(SceneName::kCornell, staging.lamp));
  Film film(Device::cpu(), kSize);
  film.expose(Kernel::kSimple, scene, {{staging.eye, axes.right, axes.up, axes.forward, 0.3F}, 2}, kPhases);
  Image<Rgba8> image(Device::cpu(), kSize);
  film.develop(0, image.view());
  const auto is_accepted = [&](const std::vector<Rgba8>& picture) {
    Checks checks = new_checks();
    check_picture(film, 0, picture, checks);
    return checks.all_passed();
  };

  std::vector<Rgba8> picture = image.download();
  EXPECT_TRUE(is_accepted(picture));
  EXPECT_FALSE(is_accepted({picture.rbegin(), picture.rend()}));
  EXPECT_FALSE(is_accepted({picture.begin(), picture.end() - 1}));
  EXPECT_FALSE(is_accepted(std::vector<Rgba8>(picture.size())));
  picture.back().g ^= 2U;
  EXPECT_FALSE(is_accepted(picture));
  EXPECT_TRUE(std::isnan(reference::display_level(std::numeric_limits<double>::infinity(), 0)));
}

TEST(RaytracerDemo, RestartsForWhatChangesRadianceOnly) {
  Session session;
  session.step();
  session.parameters.set({"exposure", "1"});
  EXPECT_EQ(session.step(), 4);
  for (const Setting& setting : std::vector<Setting>{{"aperture", "0.1"},
                                                     {"focus", "2"},
                                                     {"bounces", "3"},
                                                     {"light", "0,1,0"},
                                                     {"light-color", "1,0,0"},
                                                     {"scene", "marbles"}}) {
    session.parameters.set(setting);
    EXPECT_EQ(session.step(), 2) << setting.first;
  }
  session.frame.camera.fov += 1;
  EXPECT_EQ(session.step(), 2);
  session.frame.size.width += 1;
  EXPECT_EQ(session.step(), 2);
  session.frame.seed += 1;
  EXPECT_EQ(session.step(), 2);
  session.demo->restart();
  EXPECT_EQ(session.step(), 2);
}

TEST(RaytracerDemo, TheFlagWavesAndGathersSamplesOnlyWhileTimeStandsStill) {
  Session session("flag");
  session.parameters.set({"cloth", "20"});
  EXPECT_EQ(session.step(), 2);
  const std::vector<float> before = session.radiance();
  EXPECT_EQ(session.step(), 4);
  session.frame.time = 1;
  EXPECT_EQ(session.step(), 2);
  EXPECT_NE(session.radiance(), before);
  EXPECT_TRUE(session.verifies());
  session.frame.time = 0;
  session.step();
  EXPECT_EQ(session.radiance(), before);
}

TEST(RaytracerDemo, PausedAddsNoSamplesButShowsChanges) {
  Session session;
  session.step();
  const std::vector<float> before = session.radiance();
  session.frame.paused = true;
  session.parameters.set({"exposure", "2"});
  EXPECT_EQ(session.step(), 2);
  EXPECT_EQ(session.radiance(), before);
  EXPECT_TRUE(session.verifies());
  session.parameters.set({"light-color", "0,0,1"});
  session.step();
  EXPECT_NE(session.radiance(), before);
}

TEST(RaytracerDemo, PacedStepsShowAWholePictureAndReachTheSameOne) {
  Session whole;
  whole.parameters.set({"samples", "1"});
  whole.step();

  Session paced;
  Pacer pacer;  // which, knowing no speed yet, asks for the smallest piece
  paced.frame.pacer = &pacer;
  for (int slice = 1; slice <= kPhases; ++slice) {
    EXPECT_EQ(paced.step() * kPhases, slice);
    ASSERT_TRUE(paced.verifies());
  }
  EXPECT_EQ(paced.radiance(), whole.radiance());

  for (const double budget : {100.0, 1000.0, 1500.0}) {
    pacer.run(Device::cpu(), [=](double) { return WorkPiece{budget, true}; }, WorkPriority::kNormal);
    pacer.record_step(Pacer::kStepMs);
    paced.step();
    EXPECT_LE(paced.demo->work().amount, 1.1 * budget);
    EXPECT_TRUE(paced.verifies());
  }
}

TEST(RaytracerDemo, StaysFiniteAtTheEndsOfEveryRange) {
  for (const char* scene : {"knot", "cornell", "marbles"}) {
    Session session(scene);
    session.frame.size = {11, 7};
    for (const Parameter& parameter : session.parameters.all()) {
      if (!parameter.has_range() || parameter.name == "samples") continue;
      for (const double end : {parameter.range.min, parameter.range.max}) {
        const bool is_vector = std::holds_alternative<Vec3d>(parameter.value());
        session.parameters.set(parameter.name, is_vector ? Value{Vec3d{end, end, end}} : Value{end});
        session.step();
        EXPECT_TRUE(session.verifies()) << scene << " " << parameter.name << "=" << end;
      }
      session.parameters.reset(parameter.name);
    }
  }
}

TEST(RaytracerDemo, ClickFocusesAndShiftDragMovesTheLamp) {
  Session session;
  session.step();
  const auto focus_after_click = [&](float x, float y) {
    dynamic_cast<PointerHandler&>(*session.demo).point(session.frame, {.x = x, .y = y}, session.parameters);
    return std::get<double>(session.parameters.get("focus").value());
  };
  const double to_back_wall = session.frame.camera.eye.z + 1;
  EXPECT_NEAR(focus_after_click(0.55F, 0.3F), to_back_wall, 1e-4);
  EXPECT_EQ(focus_after_click(0, 0), session.parameters.get("focus").range.max);

  const auto lamp = [&] { return std::get<Vec3d>(session.parameters.get("light").value()); };
  const Vec3d before = lamp();
  dynamic_cast<PointerHandler&>(*session.demo)
      .point(session.frame, {.gesture = Pointer::Gesture::kShiftDrag, .moved_x = 0.1F, .moved_y = 0.1F},
             session.parameters);
  EXPECT_GT(lamp().x, before.x);
  EXPECT_LT(lamp().y, before.y);
  EXPECT_EQ(lamp().z, before.z);
}

}  // namespace
}  // namespace kernelscope::raytracer
