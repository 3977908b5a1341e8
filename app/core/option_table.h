// The options that every demo shares. No parameter may take one of their names.
#pragma once

#include <array>
#include <string_view>

namespace kernelscope {

struct OptionInfo {
  std::string_view name;
  std::string_view argument;  // empty for a switch
  std::string_view help;
};

inline constexpr auto kOptions = std::to_array<OptionInfo>({
    {"help", "", "This text; after a demo's name, its parameters"},
    {"version", "", "The version"},
    {"list", "", "The demos"},
    {"info", "", "Devices, OpenGL, and the route between them"},
    {"device", "auto|cpu|cuda|N", "Where kernels run; cuda and N never fall back to the CPU"},
    {"interop", "auto|on|off", "Whether kernels write GL buffers directly; on never falls back"},
    {"kernel", "tuned|simple", "The fast kernels, or the plain ones"},
    {"file", "PATH", "The demo's input; the filters take several, or a folder"},
    {"input", "F", "live: an image or .npy for the kernels to read"},
    {"set", "NAME=VALUE", "live: one of the file's own parameters; may be repeated"},
    {"define", "NAME=VALUE", "live: a macro; may be repeated"},
    {"fast-math", "", "live: quicker and less exact arithmetic"},
    {"watch", "", "live: repeat a headless run at each save"},
    {"held", "WHY", "live: show this, and wait for a save; how the window comes back after a fault"},
    {"plugin", "F.so", "Load demos built outside the tree; may be repeated"},
    {"frames", "N", "How many frames to run; headless, frame k has time T + k/60"},
    {"size", "WxH", "Of the window or the picture (1280x720)"},
    {"seed", "N", "For everything random (1)"},
    {"time", "T", "Of the first frame, in seconds (0)"},
    {"preset", "F.json", "Load a demo, parameters and camera; flags win over it"},
    {"save-preset", "F.json", "Headless: save them"},
    {"screenshot", "F.png", "Headless: the last frame as drawn"},
    {"record", "F.mp4|DIR", "Headless: every frame, through ffmpeg or as numbered PNGs"},
    {"panels", "", "With --screenshot: the panels too"},
    {"ui-scale", "S", "The size of the panels, in place of the display's own scale"},
    {"gallery", "DIR", "Headless: a picture of every demo, and one of the window"},
    {"output", "F", "Headless: the demo's data; the extension picks the format. For several images, a folder"},
    {"expect", "F",
     "Headless: compare that data with a stored file; with --benchmark, the times with its earlier JSON"},
    {"epsilon", "E", "With --expect: the difference that a value may have (0)"},
    {"threshold", "P",
     "With --expect: the fraction of values that may exceed it (0), or that a time may grow by (0.1)"},
    {"l2", "L", "With --expect, in place of those two: the largest relative L2 error"},
    {"autotest", "", "Headless: check one demo, or all, against the references"},
    {"artifacts", "DIR", "With --autotest: where a failure's actual, expected and difference go"},
    {"benchmark", "", "Time the cases of one demo or all, or the work that the flags describe"},
    {"case", "GLOB", "With --benchmark: only these cases"},
    {"json", "", "Print one JSON document; with only a demo, its readouts"},
    {"markdown", "", "With --list: every parameter, as a reference page"},
    {"debug", "", "Wait after each launch, so that an error names its kernel; GL debug output"},
});

}  // namespace kernelscope
