// The source view, drawn with no window from results that the test makes up.
#include <imgui.h>

#include "app/demos/demo_table.h"
#include "app/demos/kernel_sources.h"
#include "app/gl/headless_context.h"
#include "app/gl/machine.h"
#include "app/gl/viewer.h"
#include "app/ui/gui.h"
#include "app/ui/panels.h"
#include "app/ui/theme.h"
#include "tests/support/inspections.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using enum Command::Kind;

std::unique_ptr<LayerStorage> cpu_storage(const GlContext& context) {
  return choose_machine({.processor = MachineRequest::Processor::kCpu}, &context).make_storage();
}

class SourceViews : public testing::Test {
 protected:
  void show(Inspection inspection) { status.inspection = std::make_shared<Inspection>(std::move(inspection)); }
  Viewport whole() { return target_.sized(size); }
  Viewport view() { return panels.view_within(whole(), gui_.scale(), status); }

  void set_scale(float scale, float density) { gui_.set_scale(scale, density); }

  /// Enough frames for the layout to settle.
  Commands draw(int frames = 5) {
    Commands commands;
    for (int frame = 0; frame < frames; ++frame) {
      clear_framebuffer(whole());
      gui_.begin(size);
      text_height = ImGui::GetFontSize();
      for (const Command& command : panels.draw(status, whole(), view())) {
        if (command.kind != kMoveCursor && !panels.execute(command, status)) commands.push_back(command);
      }
      Gui::render(whole());
    }
    return commands;
  }

  Commands click(Position place, int times = 1) {
    ImGui::GetIO().MousePos = {static_cast<float>(place.x), static_cast<float>(place.y)};
    Commands commands = draw(1);
    for (int half = 0; half < 2 * times; ++half) {
      ImGui::GetIO().MouseDown[0] = half % 2 == 0;
      std::ranges::copy(draw(1), std::back_inserter(commands));
    }
    return commands;
  }

  /// As the editor would be opened by its key.
  double selected_line() { return std::get<double>(panels.press({.key = 'E'}, status).value_or(Command{}).value); }

  /// Those in the source view.
  int pixels_of(ImU32 color) {
    Viewport part = view();
    part.x += part.size.width;
    part.size.width = size.width - part.x;
    return static_cast<int>(std::ranges::count(part.read().pixels, std::bit_cast<Rgba8>(color)));
  }

 private:
  std::unique_ptr<GlContext> context_ = open_headless_context(std::nullopt);
  RenderTarget target_{{}};
  Gui gui_{nullptr, 1, 1};
  Runner runner_{find_demo("sine"), cpu_storage(*context_), {}, Sizes::kToSuitDevice};
  Performance performance_;
  Readouts readouts_;

 protected:
  Size size{1280, 720};
  Status status{
      .demos = all_demos(), .runner = &runner_, .performance = &performance_, .readouts = &readouts_, .is_live = true};
  Panels panels;
  float text_height = 0;  // in the last frame
};

TEST_F(SourceViews, OpensUnaskedOnlyForLiveAndWhereThereIsRoom) {
  show(racy_transpose());
  const auto is_open = [&] {
    draw(1);
    return view().x + view().size.width < size.width;
  };
  EXPECT_TRUE(is_open());
  size = {1000, 600};
  EXPECT_FALSE(is_open());
  panels.execute({kToggleSource}, status);
  EXPECT_TRUE(is_open());
  EXPECT_GT(view().size.width, 250);
  status.is_live = false;
  size = {1280, 720};
  EXPECT_FALSE(is_open());
}

TEST_F(SourceViews, LeavesThePictureAPixelAtEveryWidthAndScale) {
  show(racy_transpose());
  panels.execute({kToggleSource}, status);
  for (const float scale : {0.5F, 0.75F, 1.0F, 1.5F}) {
    set_scale(scale, 1);
    for (size = {1, 500}; size.width < 1300; size.width += 13) {
      ASSERT_GT(view().size.area(), 0) << size.width << " wide, at a scale of " << scale;
      draw(1);  // ImGui aborts if a button has no size
    }
  }
}

TEST_F(SourceViews, TheDividerDragsButLeavesBothSidesRoom) {
  show(racy_transpose());
  const auto drag_to = [&](float x) {
    ImGui::GetIO().MousePos = {static_cast<float>(view().x + view().size.width + 3), 300};
    draw(2);
    ImGui::GetIO().MouseDown[0] = true;
    draw(1);
    ImGui::GetIO().MousePos.x = x;
    draw(2);
    ImGui::GetIO().MouseDown[0] = false;
    return view().x + view().size.width;
  };
  EXPECT_EQ(drag_to(603), 600);
  EXPECT_EQ(drag_to(0), 328 + 160);
  EXPECT_EQ(drag_to(1279), 1280 - 300);
}

TEST_F(SourceViews, ScrollsToANewFindingButNotToAnOldOne) {
  Inspection inspection = racy_transpose();
  for (int line = 9; line <= 100'000; ++line) inspection.files[0].text += "a[" + std::to_string(line) + "] = b;\n";
  const emulator::Finding race = inspection.results.findings[0];
  inspection.results = {};
  show(inspection);
  draw();
  EXPECT_EQ(pixels_of(kErrorColor), 0);

  inspection.results.findings = {race};
  inspection.results.findings[0].line = 90'000;
  show(inspection);
  draw();
  EXPECT_EQ(selected_line(), 90'000);
  EXPECT_GT(pixels_of(kErrorColor), 2 * 80);  // the bar at the side of its five lines of text
  EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 20'000);

  click({1000, 130});
  const double chosen = selected_line();
  EXPECT_THAT(chosen, testing::AllOf(testing::Gt(89'950), testing::Lt(90'000)));
  show(inspection);
  draw();
  EXPECT_EQ(selected_line(), chosen);
  inspection.compiler_log = "transpose.cu(20): error: oops\n";
  show(inspection);
  draw();
  EXPECT_EQ(selected_line(), 20);
}

TEST_F(SourceViews, FollowsANewScaleOrDensityAndKeepsItsPlace) {
  Inspection inspection = racy_transpose();
  inspection.files[0].text += std::string(400, '\n');
  inspection.results.findings[0].line = 300;
  show(inspection);
  draw();
  const std::vector<Rgba8> before = whole().read().pixels;
  ASSERT_GT(pixels_of(kErrorColor), 2 * 60);

  set_scale(2, 1);
  draw(1);
  EXPECT_EQ(std::pair(scaled(10), text_height), std::pair(20.0F, 32.0F));
  set_scale(2, 2);  // as under Wayland with --ui-scale=2, where only the density arrives late
  draw(1);
  EXPECT_EQ(std::pair(scaled(10), text_height), std::pair(10.0F, 16.0F));
  set_scale(1, 1);
  draw();
  EXPECT_TRUE(whole().read().pixels == before);
}

TEST_F(SourceViews, WithNoFindingShowsTheWarpOfTheFirstHint) {
  Inspection inspection = racy_transpose();
  inspection.results.findings.clear();
  inspection.results.kernels[0].lines.erase(inspection.results.kernels[0].lines.begin() + 1);
  show(inspection);
  draw();
  EXPECT_EQ(selected_line(), 7);
  EXPECT_GT(pixels_of(kErrorColor), 28 * 10 * 4);  // the words that queue at four banks
  inspection.results = {};
  show(inspection);
  draw();
  EXPECT_EQ(pixels_of(kErrorColor), 0);
}

TEST_F(SourceViews, WhenClosedAFindingGetsACardThatOpensIt) {
  size = {1000, 600};
  show(racy_transpose());
  draw();
  const int closed = view().size.width;
  click({400, 90});
  draw();
  EXPECT_LT(view().size.width, closed);
  EXPECT_EQ(selected_line(), 7);
}

TEST_F(SourceViews, ADoubleClickEditsThatLineOfALiveFileOnly) {
  constexpr Position kSecondLine{1000, 134};
  show({.files = racy_transpose().files});
  draw();
  const Commands commands = click(kSecondLine, 2);
  ASSERT_EQ(commands.size(), 1);
  EXPECT_EQ(std::tuple(commands[0].kind, commands[0].text, commands[0].value),
            std::tuple(kOpenEditor, "/course/transpose.cu", Value(2.0)));
  status.is_live = false;
  panels.execute({kToggleSource}, status);
  draw(30);
  EXPECT_THAT(click(kSecondLine, 2), testing::IsEmpty());
}

TEST(KernelSources, EachBuiltInDemoHasItsSimpleAndItsTunedFile) {
  const auto context = open_headless_context(std::nullopt);
  for (const DemoInfo& demo : all_demos()) {
    if (demo.name == "live") continue;
    Runner runner(demo, cpu_storage(*context), {}, Sizes::kToSuitDevice);
    for (const Kernel kernel : {Kernel::kSimple, Kernel::kTuned}) {
      runner.set_kernel(kernel);
      const std::shared_ptr<const Inspection> sources = inspection_of(runner);
      ASSERT_NE(sources, nullptr) << demo.name;
      EXPECT_EQ(sources, inspection_of(runner));
      const SourceFile& first = sources->files.front();
      EXPECT_EQ(first.text, read_file(source_path(first.path), kMebibyte));
      EXPECT_THAT(first.text, testing::HasSubstr(kernel == Kernel::kTuned ? "__global__" : "for_each")) << first.path;
      EXPECT_EQ(first.path.string().ends_with("_tuned.cu"), kernel == Kernel::kTuned) << first.path;
    }
  }
}

}  // namespace
}  // namespace kernelscope
