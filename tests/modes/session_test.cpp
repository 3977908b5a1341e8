// What the window does between frames, with a headless context in its place.
#include "app/window/session.h"

#include <malloc.h>

#include <random>
#include <thread>

#include "app/gl/headless_context.h"
#include "app/gl/viewer.h"
#include "app/os/file.h"
#include "app/os/scratch.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"
#if KERNELSCOPE_CUDA
#include "kernels/runtime/cuda_check.h"
#endif

namespace kernelscope {
namespace {

using enum Command::Kind;

constexpr Size kView{64, 48};

std::size_t host_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

std::size_t gpu_bytes([[maybe_unused]] Device device) {
  std::size_t free = 0;
  std::size_t total = 0;
#if KERNELSCOPE_CUDA
  if (device.is_gpu()) KS_CUDA(cudaMemGetInfo(&free, &total));
#endif
  return total - free;
}

class Sessions : public OnEachDevice {
 protected:
  Session open(const kernelscope::Setup& setup, std::span<const DemoInfo> demos = all_demos()) {
    const bool is_gpu = device().is_gpu();
    context_ = open_headless_context(is_gpu ? std::optional(device().info().ordinal) : std::nullopt);
    const auto processor = is_gpu ? MachineRequest::Processor::kCuda : MachineRequest::Processor::kCpu;
    return {demos, {.setup = setup, .machine = {.processor = processor}}, *context_};
  }

  static double number(const Session& session, const char* name) {
    return std::get<double>(session.runner().parameters().get(name).value());
  }

 private:
  std::unique_ptr<GlContext> context_;
};

TEST_P(Sessions, MemoryStaysFlatOverAThousandSwitchesAndResizes) {
  Session session = open({.demo = "sine"});
  Viewer viewer;
  RenderTarget target({});
  std::mt19937 random(1);
  const auto show = [&](Size size) {
    session.step(size, 0.01);
    viewer.draw(session.runner(), target.sized(size));
    glFinish();
  };
  const auto switch_and_resize = [&](int times) {
    for (int i = 0; i < times; ++i) {
      session.execute({kNextDemo});
      for (int resize = 0; resize < 2; ++resize) {
        show({1 + static_cast<int>(random() % 90), 1 + static_cast<int>(random() % 60)});
      }
    }
    // GL keeps the last buffer of each kind that it drew, so both counts end with the same ones.
    for (const DemoInfo& demo : all_demos()) {
      session.execute({kSelectDemo, demo.name});
      show(kView);
    }
  };
  switch_and_resize(100);  // drivers fill their caches
  const std::array before{allocated_bytes(), host_bytes(), gpu_bytes(device())};
  switch_and_resize(1000);
  constexpr std::size_t kSlack = 1 << 20;
  EXPECT_EQ(allocated_bytes(), before[0]);
  EXPECT_LE(host_bytes(), before[1] + kSlack);
  EXPECT_LE(gpu_bytes(device()), before[2] + kSlack);
  std::printf("host %zu -> %zu bytes, GPU %zu -> %zu bytes\n", before[1], host_bytes(), before[2], gpu_bytes(device()));
}

TEST_P(Sessions, ADemoIsAsTheUserLeftIt) {
  Session session = open({.demo = "box"});
  session.execute({kEdit, "radius", 3.0});
  session.execute({kSelectDemo, "sine"});
  session.execute({kSelectDemo, "box"});
  EXPECT_EQ(number(session, "radius"), 3);
  EXPECT_THROW(session.execute({kEdit, "radius", 1e9}), InputError);
  EXPECT_THROW(session.execute({kOpen, "/no/such/preset.json"}), InputError);
  EXPECT_EQ(number(session, "radius"), 3);
}

TEST_P(Sessions, AModelLoadsBehindTheFramesAndABadOneChangesNothing) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "model.obj";
  Session session = open({.demo = "sine"});
  const auto open_and_wait = [&](const std::string& text) {
    write_file(path, text);
    EXPECT_THAT(session.execute({kOpen, path.string()}).value_or(Notice()).text, testing::StartsWith("Loading"));
    while (!session.step(kView, 0)) std::this_thread::yield();
  };
  open_and_wait("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_THAT([&] { open_and_wait("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n"); }, refuses_with("out of range"));
  const auto readout = [&](const char* key) {
    session.step(kView, 0);
    return std::get<double>(std::ranges::find(*session.status().readouts, key, &Readout::key)->value);
  };
  EXPECT_EQ(readout("primitives"), 1);

  write_file(folder.path() / "a.mtl", "newmtl a\nKd 1 1 1\n");
  open_and_wait("mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  write_file(folder.path() / "a.mtl", "newmtl a\nKe 1 1 1\n");
  session.execute({kOpen, path.string()});
  while (!session.step(kView, 0)) std::this_thread::yield();
  EXPECT_EQ(readout("lights"), 1);
}

TEST_P(Sessions, TheCpuLowersTheSizesAndTheGpuGetsThemBack) {
  Session session = open({.demo = "nbody", .settings = {{"bodies", "50000"}}});
  if (!device().is_gpu()) {
    if (!cuda_inventory().gpus.empty()) GTEST_SKIP() << "the GPU's turn covers both directions";
    EXPECT_THROW(session.execute({kToggleDevice}), Unavailable);
    EXPECT_EQ(number(session, "bodies"), 50000);
    return;
  }
  session.step(kView, 0);
  session.execute({kToggleDevice});
  session.step(kView, 0);
  EXPECT_EQ(session.status().route, Route::kCpu);
  EXPECT_EQ(number(session, "bodies"), 4096);
  session.execute({kToggleDevice});
  session.step(kView, 0);
  EXPECT_TRUE(session.runner().frame().device.is_gpu());
  EXPECT_EQ(number(session, "bodies"), 50000);
}

TEST_P(Sessions, AFileGoesToADemoThatCanOpenIt) {
  const ScratchFolder folder;
  const auto path = [&](const char* name) { return (folder.path() / name).string(); };
  write_file(path("grey.pgm"), "P2 1 1 255 7\n");
  write_file(path("ramp_2x2x2.raw"), "aaaazzzz");
  write_file(path("junk.npy"), "junk");
  Session session = open({.demo = "sine"});
  const auto demo_after = [&](const char* name) {
    session.execute({kOpen, path(name)});
    session.step(kView, 0);
    return session.runner().info().name;
  };
  EXPECT_EQ(demo_after("grey.pgm"), "sobel");
  EXPECT_EQ(demo_after("ramp_2x2x2.raw"), "isosurface");
  session.execute({kEdit, "field", "caves"});
  EXPECT_EQ(demo_after("ramp_2x2x2.raw"), "isosurface");
  EXPECT_THROW(demo_after("junk.npy"), InputError);
  const Parameter& iso = session.runner().parameters().get("iso");
  EXPECT_EQ(iso.slider_range(), (Range{'a', 'z'}));
  EXPECT_EQ(number(session, "iso"), ('a' + 'z') / 2.0);
}

class Greedy final : public Demo {
 public:
  void declare(Parameters& parameters) override { parameters.add("power", power_, {0, 60}, "Of two, in bytes"); }
  void step(const Frame& frame, Canvas& canvas) override {
    canvas.image(frame.size);
    const Buffer<std::byte> memory(frame.device, std::size_t{1} << static_cast<unsigned>(power_));
  }

 private:
  int power_ = 0;
};

TEST_P(Sessions, SettingsThatFailGiveWayToTheLastGoodOnes) {
  const DemoInfo greedy{.name = "greedy", .make = make_demo<Greedy>};
  Session session = open({.demo = "greedy", .settings = {{"power", "10"}}}, std::span(&greedy, 1));
  session.step(kView, 0);
  session.execute({kEdit, "power", 60.0});
  EXPECT_THROW(session.step(kView, 0), Unavailable);
  session.step(kView, 0);
  EXPECT_EQ(number(session, "power"), 10);
  EXPECT_TRUE(session.runner().canvas().layer(LayerKind::kImage).is_shown());
}

ON_EACH_DEVICE(Sessions);

}  // namespace
}  // namespace kernelscope
