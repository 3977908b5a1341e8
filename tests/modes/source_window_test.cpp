// The source view in the real window, and the editor that it starts.
#include "tests/support/desktop.h"

namespace kernelscope {
namespace {

using testing::HasSubstr;

/// With an editor that writes its arguments into a file, and then stays open for as long as that file is there.
class EditedWindow : public WithWindow {
 protected:
  void open_with_editor(const Words& arguments) {
    write_file(at("my editor"), "#!/bin/sh\nprintf '[%s]' \"$@\" >>edited\nwhile [ -e edited ]; do sleep 0.2; done\n");
    std::filesystem::permissions(at("my editor"), std::filesystem::perms::owner_all);
    open(arguments, {"VISUAL=" + at("my editor").string(), KERNELSCOPE_PROGRAM});
  }

  bool has_edited(const std::string& name, int line) {
    const std::string arguments = "[+" + std::to_string(line) + "][" + at(name).string() + "]";
    std::error_code ignored;
    return eventually([&] {
      return std::filesystem::exists(at("edited")) && !std::filesystem::is_empty(at("edited"), ignored) &&
             contents("edited").ends_with(arguments);
    });
  }
};

TEST_F(EditedWindow, TheSourceViewGoesToAnErrorAndOpensTheEditorThere) {
  const std::string name = "$(touch oops) 'a'; b.cu";
  const std::string shade = "__device__ float3 shade(float2 at, Frame frame) { return {1, 0, 0}; }\n";
  write_file(at(name), "// one\n// two\n" + shade);
  open_with_editor({"live", "--file=" + name});
  const auto is_red_at = [&](std::size_t x) {
    return screenshot().pixels.at((std::size_t{450} * 1280) + x) == Rgba8{255, 0, 0, 255};
  };
  EXPECT_TRUE(eventually([&] { return is_red_at(400); }));
  EXPECT_FALSE(is_red_at(1200));
  click(1000, 134);
  press("e");
  EXPECT_TRUE(has_edited(name, 2));

  write_file(at(name), shade + std::string(300, '\n') + "oops\n");
  ASSERT_TRUE(says(":302:"));
  press("e");
  EXPECT_TRUE(has_edited(name, 302));
  write_file(at("own.h"), "\n\n\noops\n");
  write_file(at(name), "#include \"own.h\"\n" + shade);
  ASSERT_TRUE(says("own.h:4:"));
  press("e");
  EXPECT_TRUE(has_edited("own.h", 4));
  press("c");
  EXPECT_TRUE(eventually([&] { return is_red_at(1200); }));
  EXPECT_EQ(quit(), 0);
  EXPECT_FALSE(std::filesystem::exists(at("oops")));
}

TEST_F(EditedWindow, ARaceFoundInTheBackgroundIsSelected) {
  const std::string source = read_file(source_path("assets/live/71-bug-reverse.cu"), kMebibyte);
  const auto line = std::ranges::count(source.substr(0, source.find("out[i] = tile")), '\n') + 1;
  write_file(at("racy.cu"), source);
  open_with_editor({"live", "--file=racy.cu"});
  const auto red_pixels = [&] { return std::ranges::count(screenshot().pixels, Rgba8{255, 122, 122, 255}); };
  EXPECT_TRUE(eventually([&] { return red_pixels() > 2L * 60; }));  // the bar beside a finding of four lines
  press("e");
  EXPECT_TRUE(has_edited("racy.cu", static_cast<int>(line)));
}

TEST_F(EditedWindow, AnExampleIsSavedAsACopyFirst) {
  open_with_editor({"live", "--example=gradient"});
  answer_dialog("e", "copy");
  EXPECT_TRUE(has_edited("copy.cu", 1));
  EXPECT_THAT(command_line(), HasSubstr("copy.cu"));
}

}  // namespace
}  // namespace kernelscope
