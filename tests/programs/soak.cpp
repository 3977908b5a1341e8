// kernelscope_soak ACTIONS [SEED] uses the real window at random, on an X server with no window manager. It fails on a
// GL or CUDA error, an error that is no refusal, a failed Verify, a NaN, or growth in memory.
#include <fmt/ranges.h>
#include <malloc.h>

#include <iostream>
#include <set>
#include <sstream>

#include "app/core/built_in_picture.h"
#include "app/demos/demo_table.h"
#include "app/gl/window.h"
#include "app/io/data_file.h"
#include "app/os/file.h"
#include "app/os/scratch.h"
#include "app/window/command_line.h"
#include "app/window/window_loop.h"
#include "kernels/runtime/random.h"
#include "tests/programs/x_user.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/allocator_interface.h>
#endif

namespace kernelscope {
namespace {

// At half the usual scale, so that a software renderer has few pixels to draw.
constexpr Size kWindow{480, 440};
constexpr int kSidebar = 164;
constexpr int kSourceView = 303;
constexpr int kSlidersLeft = 54;
constexpr int kSlidersRight = 140;
constexpr int kResetButtons = 150;
constexpr int kFirstParameter = 95;
constexpr double kSlowFrameMs = 200;

std::size_t heap_bytes() {
#ifdef __SANITIZE_ADDRESS__
  return __sanitizer_get_current_allocated_bytes();
#else
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
#endif
}

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

/// A good file of each kind, the first half of it, and junk under its name; a folder, and a file that is not there.
std::vector<std::filesystem::path> write_files(const std::filesystem::path& folder) {
  write_data(folder / "a photo %s.png", built_in_picture({131, 67}));
  write_data(folder / "sky.hdr", Array{{2, 2, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3}});
  write_data(folder / "cube.npy", Array{{2, 2, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3}});
  write_file(folder / "bodies.csv", "1,0,0,0,0,0,0\n0.001,1,0,0,0,0,1\n");
  write_file(folder / "dna.fa", ">one\nACGTTGCATGCATGGGCATA\n");
  write_file(folder / "model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  write_file(folder / "mine.cu", "__device__ float3 shade(float2 at, Frame frame) { return {1, 0, 0}; }\n");
  write_file(folder / "box.json", R"({"version": 1, "demo": "box", "parameters": {"radius": 3}})");
  const std::set<std::filesystem::path> good(std::filesystem::directory_iterator(folder), {});
  std::vector files{folder, folder / "missing.png"};
  for (const std::filesystem::path& file : good) {
    const std::string bytes = read_file(file, kMebibyte);
    files.insert(files.end(), {file, file});
    write_file(files.emplace_back(folder / ("half " + file.filename().string())), bytes.substr(0, bytes.size() / 2));
    write_file(files.emplace_back(folder / ("junk " + file.filename().string())), "\xFF junk \x01");
  }
  return files;
}

class Soak {
 public:
  explicit Soak(std::uint64_t seed) : random_(seed) { std::filesystem::current_path(folder_.path()); }
  ~Soak() { std::cerr.rdbuf(console_); }
  Soak(const Soak&) = delete;
  Soak& operator=(const Soak&) = delete;

  void act() {
    const std::size_t dice = random_.below(100);
    if (dice < 40) {
      use_parameter();
    } else if (dice < 48) {
      use_source_view();
    } else if (dice < 72) {
      press_key();
    } else if (dice < 85) {
      const auto in_view = [&] {
        return Position{between(kSidebar + 2, kWindow.width), between(30, kWindow.height - 50)};
      };
      const Position from = in_view();
      user_.drag(from, dice < 75 ? from : in_view(), between(1, 6), dice % 4 == 0);  // 4 and 5 are the wheel
      user_.press("Escape");  // a click in the source view may have opened a dialog
    } else if (dice < 92) {
      user_.drop(files_[random_.below(files_.size())]);
    } else if (dice < 99) {
      user_.resize(dice == 92 ? Size{1, between(1, 4)} : Size{between(1, 800), between(1, 600)});
      if (dice % 2 == 1) press_key();
      user_.resize(kWindow);
    } else {
      user_.minimise_and_restore();
    }
    require_finite_layers();
    // Slow CPU frames would otherwise take most of the time of a soak that is meant for the GPU.
    if (dice % 4 == 0) return_to_gpu();
  }

  /// The bytes in use on the heap and on the device, with the window in one fixed state.
  std::array<std::size_t, 2> memory_at_rest() {
    return_to_gpu();
    // GL keeps the last buffer of each kind that it drew.
    for (const DemoInfo& demo : all_demos()) show(demo.name);
    // The session keeps the last model that it opened, which loads on another thread.
    user_.drop(folder_.path() / "model.obj");
    for (int frame = 0; runner().info().name != "raytracer"; ++frame) {
      require(frame < 1000, "a dropped model did not open");
      turn();
    }
    show("sine");
    require(runner().info().name == "sine", "a dropped preset did not open");
    return {heap_bytes(), allocated_bytes()};
  }

  void print_tally() const {
    fmt::print(
        "{} frames, of which the slowest took {:.0f} ms in {}; {} minimised; {} refusals; {} verified; {} ends of "
        "sliders; {} choices; on {}\n",
        frames_, slowest_.first, slowest_.second, minimised_, refusals_, verified_, ends_.size(), choices_.size(),
        fmt::join(devices_, " and "));
  }

  [[nodiscard]] std::string state() const { return command_line_of(runner()); }

 private:
  [[nodiscard]] const Runner& runner() const { return loop_.session().runner(); }
  int between(int low, int end) { return low + static_cast<int>(random_.below(end - low)); }

  void return_to_gpu() {
    if (!cuda_inventory().gpus.empty() && !runner().frame().device.is_gpu()) user_.press("g");
  }

  void show(const std::string& demo) {
    write_file("show.json", fmt::format(R"({{"version": 1, "demo": "{}"}})", demo));
    user_.drop(folder_.path() / "show.json");
  }

  void press_key() {
    constexpr std::array kKeys{"Right", "Right", "Right", "Left", "space", "space", "n",      "r", "Home",
                               "k",     "k",     "g",     "y",    "v",     "h",     "Escape", "c", "Tab"};
    const std::string key = kKeys.at(random_.below(kKeys.size()));
    user_.press(key.c_str(), key == "c");
    if (key == "Tab") user_.press("Tab");
  }

  /// Opens or closes it, and clicks and scrolls where it would be, from its file chooser down to its counters.
  void use_source_view() {
    user_.press("c");
    for (int clicks = 0; clicks < 3; ++clicks) {
      const Position place{between(kSourceView, kWindow.width), clicks == 0 ? 30 : between(30, kWindow.height - 45)};
      user_.drag(place, place, random_.below(4) == 0 ? between(4, 6) : 1);
      user_.press("Escape");
    }
    if (random_.below(4) > 0) return;
    user_.press("e");
    user_.press("Escape");
  }

  /// A drag takes a slider to an end. Two clicks set a slider or a chip, or open a list and choose from it.
  void use_parameter() {
    const int rows = static_cast<int>(std::ranges::count(runner().parameters().all(), false, &Parameter::is_view));
    const Position from{between(kSlidersLeft, kSlidersRight),
                        between(kFirstParameter, kFirstParameter + 25 + (15 * rows))};
    if (random_.below(3) > 0) {
      user_.drag(from, {random_.below(2) == 0 ? 0 : kSidebar, from.y});
    } else {
      user_.drag(from, from);
      const Position below{from.x, from.y + between(10, 60)};
      user_.drag(below, below);
      if (frame_ms_ > kSlowFrameMs) user_.drag({kResetButtons, below.y}, {kResetButtons, below.y});
    }
    user_.press("Escape");
    if (frame_ms_ > kSlowFrameMs) user_.drag({kResetButtons, from.y}, {kResetButtons, from.y});
    user_.drag({20, 8}, {20, 8});  // on nothing, which closes a list and leaves a text
  }

  /// One action's input may take several frames, and the next action is chosen from the state after it.
  void catch_up() {
    turn();
    while (loop_.has_waiting_input() && !window_.is_minimised()) turn();
  }

  void turn() {
    Timer clock(Device::cpu());
    clock.start();
    ++(loop_.turn() ? frames_ : minimised_);
    clock.stop();
    frame_ms_ = clock.milliseconds();
    if (frame_ms_ > slowest_.first) slowest_ = {frame_ms_, state()};
    check_gl("a frame");
    require_only_refusals();
    require_no_nan();
    note_coverage();
  }

  void require_only_refusals() {
    const std::string said = messages_.str();
    messages_.str("");
    require(said.find("Verify FAILED") == std::string::npos, said);
    verified_ += said.find("Verified in") != std::string::npos;
    if (loop_.last_error() == last_error_) return;
    last_error_ = loop_.last_error();
    ++refusals_;
    try {
      std::rethrow_exception(last_error_);
    } catch (const std::runtime_error& error) {
      const bool is_refusal =
          dynamic_cast<const InputError*>(&error) != nullptr || dynamic_cast<const Unavailable*>(&error) != nullptr;
      // Bodies may fly apart at the end of a slider, and the window says so.
      require(is_refusal || std::string_view(error.what()).find("try a shorter step") != std::string::npos,
              error.what());
    }
  }

  void require_no_nan() const {
    const Status status = loop_.session().status();
    const Performance::Means& means = status.performance->means();
    require(std::isfinite(means.frame_ms + means.transfer_ms + means.kernels_ms + means.draw_ms + means.rate),
            "a time is not finite");
    for (const Readout& readout : *status.readouts) {
      const auto* number = std::get_if<double>(&readout.value);
      const auto* series = std::get_if<std::vector<float>>(&readout.value);
      require(number == nullptr || !std::isnan(*number), readout.key + " is NaN");
      require(series == nullptr || std::ranges::none_of(*series, [](float value) { return std::isnan(value); }),
              readout.label + " holds NaN");
    }
  }

  void require_finite_layers() const {
    for (const LayerKind kind : {LayerKind::kGridMesh, LayerKind::kPoints}) {
      const Layer& layer = runner().canvas().layer(kind);
      if (!layer.is_shown() || layer.bytes > kMebibyte) continue;
      for (const Vec4f& vertex : runner().canvas().read<Vec4f>(kind))
        require(!std::isnan(vertex.x + vertex.y + vertex.z + vertex.w), "a vertex is NaN");
    }
  }

  void note_coverage() {
    devices_.insert(runner().frame().device.name());
    for (const Parameter& parameter : runner().parameters().all()) {
      if (!parameter.is_chosen() || parameter.is_view) continue;
      const Value value = parameter.value();
      const std::string setting = runner().info().name + parameter.name + to_text(value);
      if (parameter.type == Parameter::Type::kChoice) choices_.insert(setting);
      if (value == Value(parameter.slider_range().min) || value == Value(parameter.slider_range().max))
        ends_.insert(setting);
    }
  }

  Random random_;
  ScratchFolder folder_;
  std::vector<std::filesystem::path> files_ = write_files(folder_.path());
  std::ostringstream messages_;
  std::streambuf* console_ = std::cerr.rdbuf(messages_.rdbuf());
  std::exception_ptr last_error_;
  double frame_ms_ = 0;
  std::pair<double, std::string> slowest_;
  int frames_ = 0;
  int minimised_ = 0;
  int refusals_ = 0;
  int verified_ = 0;
  std::set<std::string> ends_, choices_, devices_;
  Options options_{.setup = {.demo = all_demos().front().name}, .size = kWindow, .ui_scale = 0.5F};
  Window window_{kWindow};
  WindowLoop loop_{options_, window_};
  XUser user_{window_, [this] { catch_up(); }};
};

bool survives(int actions, std::uint64_t seed) {
  constexpr std::size_t kSlackForCaches = 16 * kMebibyte;
  setenv("KERNELSCOPE_MEMORY_MIB", "200", 0);  // the largest sizes would take minutes a frame on a CPU
  setenv("LP_NUM_THREADS", "0", 1);            // else llvmpipe holds the buffers of up to 64 old scenes
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);   // else each kernel's first launch would count as growth
  setenv("VISUAL", "true", 1);                 // an editor that ends at once
  Soak soak(seed);
  int done = 0;
  try {
    for (; done < actions / 4; ++done) soak.act();  // the drivers fill their caches
    const auto before = soak.memory_at_rest();
    for (; done < actions; ++done) {
      if (done % 1000 == 0) fmt::print(stderr, "{} actions; heap and arrays {}\n", done, soak.memory_at_rest());
      soak.act();
    }
    const auto after = soak.memory_at_rest();
    fmt::print("{} actions; heap {} -> {} bytes; arrays {} -> {} bytes\n", done, before[0], after[0], before[1],
               after[1]);
    soak.print_tally();
    require(after[0] <= before[0] + kSlackForCaches && after[1] <= before[1], "memory has grown");
    return true;
  } catch (const std::exception& error) {
    fmt::print("FAILED at action {}: {}\nin {}\n", done, error.what(), soak.state());
    return false;
  }
}

}  // namespace
}  // namespace kernelscope

int main(int count, char** arguments) try {
  return kernelscope::survives(count > 1 ? std::stoi(arguments[1]) : 10'000, count > 2 ? std::stoull(arguments[2]) : 1)
             ? 0
             : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
