// Mesa's softpipe has the smallest limits that OpenGL 3.3 allows, and only EGL 1.4.
#include "app/io/difference.h"
#include "app/io/image/picture_file.h"
#include "tests/support/desktop.h"

namespace kernelscope {
namespace {

class Softpipe : public WithProgram {
 protected:
  /// A window's renderer is asked, so that a headless context that fails to open is a failure and not a skip.
  void SetUp() override {
    const VirtualDisplay display;
    if (on_softpipe({"--info"}, {display.variable()}).out.find("softpipe") == std::string::npos)
      GTEST_SKIP() << "needs Mesa's softpipe";
  }

  [[nodiscard]] Ended on_softpipe(const Words& arguments, const Words& variables = {}) const {
    // Where NVIDIA's driver is installed too, EGL would prefer that.
    const Words mesa{"GALLIUM_DRIVER=softpipe", "LIBGL_ALWAYS_SOFTWARE=1",
                     "__EGL_VENDOR_LIBRARY_FILENAMES=/usr/share/glvnd/egl_vendor.d/50_mesa.json"};
    return run_to_end(variables + mesa + Words{KERNELSCOPE_PROGRAM} + arguments, folder());
  }
};

TEST_F(Softpipe, ShowsEveryRowOfALargeImage) {
  const Picture picture = random_picture({200, 1400}, false, false);  // over twice as much as it reads in place
  write_picture(at("in.png"), picture);
  const Ended ended =
      on_softpipe({"box", "--device=cpu", "--file=in.png", "--radius=1", "--size=50x350", "--screenshot=soft.png"});
  ASSERT_EQ(ended.status, 0) << ended.err;
  succeed({"box", "--device=cpu", "--file=in.png", "--radius=1", "--size=50x350", "--screenshot=usual.png"});
  EXPECT_LE(measure_difference(read_picture(at("soft.png")), read_picture(at("usual.png")), 0).largest, 1);
}

TEST_F(Softpipe, RefusesToLightAGridThatItCannotRead) {
  const Words sine{"sine", "--device=cpu", "--size=32x32", "--screenshot=out.png"};
  EXPECT_EQ(on_softpipe(sine + Words{"--grid=181"}).status, 0);
  EXPECT_EQ(on_softpipe(sine + Words{"--grid=182", "--style=points"}).status, 0);
  const Ended ended = on_softpipe(sine + Words{"--grid=182"});
  EXPECT_EQ(ended.status, 3);
  EXPECT_THAT(ended.err, testing::HasSubstr("at most 32768 vertices"));
}

}  // namespace
}  // namespace kernelscope
