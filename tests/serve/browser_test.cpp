// --serve in a real browser, which is driven through Chromium's DevTools protocol.
#include <fmt/core.h>

#include "app/io/image/picture_file.h"
#include "tests/serve/served.h"

namespace kernelscope {
namespace {

class InBrowser : public Served {
 protected:
  static constexpr int kCtrl = 2;

  void SetUp() override {
    if (run_to_end({"chromium", "--version"}).status != 0) GTEST_SKIP() << "needs chromium";
    ASSERT_NO_FATAL_FAILURE(serve());
    // The protocol uses descriptors 3 and 4. The sandbox does not start as root, and no name can be looked up.
    browser_ = std::make_unique<Process>(
        Words{"sh", "-c", R"(exec chromium "$@" 3<&0 4>&1 1>&2)", "sh", "--headless", "--no-sandbox", "--disable-gpu",
              "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
              "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + at("profile").string()});
    call("Browser.setDownloadBehavior", {{"behavior", "allow"}, {"downloadPath", at("downloads").string()}});
    call("Browser.grantPermissions", {{"permissions", {"clipboardReadWrite", "clipboardSanitizedWrite"}}});
    const Json target = call("Target.createTarget", {{"url", "about:blank"}}).at("targetId");
    session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}}).at("sessionId");
    resize(900, 600, 1);
  }

  void TearDown() override {
    if (!browser_) return;
    call("Browser.close", Json::object());
    EXPECT_TRUE(browser_->ends_within(30));
  }

  Json call(const std::string& method, const Json& parameters) {
    Json request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
    if (!session_.empty() && !method.starts_with("Browser.")) request["sessionId"] = session_;
    const std::string text = request.dump() + '\0';
    EXPECT_TRUE(browser_->feed(std::as_bytes(std::span(text))));
    std::string answer;
    EXPECT_TRUE(eventually([&] {
      const std::string all = browser_->out();
      const std::size_t start = all.find(fmt::format(R"({{"id":{},)", calls_));
      const std::size_t end = all.find('\0', start);
      if (end != std::string::npos) answer = all.substr(start, end - start);
      return !answer.empty();
    })) << method
        << browser_->err();
    const Json parsed = Json::parse(answer);
    EXPECT_FALSE(parsed.contains("error")) << answer;
    return parsed.value("result", Json());
  }

  Json evaluate(const std::string& script) {
    return call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}, {"awaitPromise", true}})
        .at("result")
        .value("value", Json());
  }
  bool comes_true(const std::string& script) {
    return eventually([&] { return evaluate(script) == true; });
  }

  void visit(const std::string& token) {
    call("Page.navigate", {{"url", fmt::format("http://127.0.0.1:{}/a/prefix/?token={}", port(), token)}});
  }
  void resize(int width, int height, double density) {
    call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", height}, {"deviceScaleFactor", density}, {"mobile", false}});
  }
  void mouse(const char* type, int x, int y, int buttons) {
    call("Input.dispatchMouseEvent",
         {{"type", type}, {"x", x}, {"y", y}, {"button", "left"}, {"buttons", buttons}, {"clickCount", 1}});
  }
  void press(const std::string& key, int modifiers = 0, const Words& commands = {}) {
    call("Input.dispatchKeyEvent",
         {{"type", "keyDown"}, {"key", key}, {"code", key}, {"modifiers", modifiers}, {"commands", commands}});
    call("Input.dispatchKeyEvent", {{"type", "keyUp"}, {"key", key}, {"code", key}});
  }

  std::string downloaded(const std::string& name) {
    EXPECT_TRUE(eventually([&] { return std::filesystem::exists(at("downloads") / name); })) << server().err();
    return contents("downloads/" + name);
  }
  /// The settings, as Ctrl+C puts them on the browser's clipboard.
  std::string copied_flags() {
    evaluate("navigator.clipboard.writeText('')");
    press("c", kCtrl);
    EXPECT_TRUE(comes_true("navigator.clipboard.readText().then((text) => text !== '')"));
    return evaluate("navigator.clipboard.readText()");
  }

 private:
  std::unique_ptr<Process> browser_;
  std::string session_;
  int calls_ = 0;
};

TEST_F(InBrowser, TheWindowWorksAndAStrangerIsRefused) {
  visit("wrong");
  EXPECT_TRUE(comes_true("document.body?.innerText.includes('its token') && !document.querySelector('canvas')"));

  visit(token());
  ASSERT_TRUE(comes_true("document.title.includes('sine')"));
  press(" ");
  ASSERT_TRUE(comes_true("document.title.includes('paused')"));

  // The slider of the frequency is dragged to its end, and the wheel moves the camera.
  EXPECT_THAT(copied_flags(),
              testing::Not(testing::AnyOf(testing::HasSubstr("--frequency"), testing::HasSubstr("--eye"))));
  constexpr int kSliderY = 237;
  mouse("mouseMoved", 150, kSliderY, 0);
  mouse("mousePressed", 150, kSliderY, 1);
  mouse("mouseMoved", 400, kSliderY, 1);
  mouse("mouseReleased", 400, kSliderY, 0);
  call("Input.dispatchMouseEvent",
       {{"type", "mouseWheel"}, {"x", 400}, {"y", kSliderY}, {"deltaX", 0}, {"deltaY", 200}});
  EXPECT_TRUE(eventually([&] { return copied_flags().find("--eye") != std::string::npos; }));
  EXPECT_THAT(copied_flags(), testing::HasSubstr("--frequency=32"));

  // A preset's name is pasted, and then edited.
  evaluate("navigator.clipboard.writeText('pastédX')");
  press("s", kCtrl);
  press("v", kCtrl, {"paste"});
  for (const char* key : {"Backspace", "2", "Enter"}) press(key);
  EXPECT_THAT(downloaded("pastéd2.json"), testing::HasSubstr("frequency"));

  // On a dense screen a frame has its full resolution. At rest, the page shows exactly what a screenshot holds.
  resize(700, 400, 2);
  ASSERT_TRUE(comes_true("document.querySelector('canvas').width === 1400"));
  EXPECT_EQ(evaluate("document.querySelector('canvas').getBoundingClientRect().width"), 700);
  press("Escape");
  press("s");
  const Picture shot = decode_picture(downloaded("kernelscope-sine-1.png"));
  ASSERT_EQ(shot.size, (Size{1400, 800}));
  constexpr int kRow = 300;
  Json row = Json::array();
  for (const Rgba8 pixel : std::span(shot.pixels).subspan(Size{1400, kRow}.area(), 600)) row.push_back(pixel.g);
  EXPECT_TRUE(eventually([&] {
    return row == evaluate(fmt::format("[...document.querySelector('canvas').getContext('2d').getImageData(0, {}, 600, "
                                       "1).data].filter((_, i) => i % 4 === 1)",
                                       kRow));
  }));

  // A model is dropped with its materials, and the state outlives the page.
  write_file(at("model.obj"),
             "mtllib model.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n" + std::string(200'000, '\n'));
  write_file(at("model.mtl"), "newmtl red\nKd 1 0 0\n");
  const Json dragged{{"items", Json::array()},
                     {"files", {at("model.obj").string(), at("model.mtl").string()}},
                     {"dragOperationsMask", 1}};
  for (const char* type : {"dragEnter", "dragOver", "drop"})
    call("Input.dispatchDragEvent", {{"type", type}, {"x", 400}, {"y", 200}, {"data", dragged}});
  EXPECT_TRUE(comes_true("document.title.includes('raytracer')"));
  EXPECT_THAT(server().err(), testing::Not(testing::HasSubstr("model.mtl")));
  call("Page.navigate", {{"url", "about:blank"}});
  visit(token());
  EXPECT_TRUE(comes_true("document.title.includes('raytracer')"));
}

}  // namespace
}  // namespace kernelscope
