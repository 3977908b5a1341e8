#include <fmt/core.h>

#include "app/core/console.h"
#include "app/io/image/picture_file.h"
#include "app/modes/film.h"
#include "app/modes/modes.h"
#include "app/os/file.h"

namespace kernelscope {

ExitStatus run_gallery(const Options& options, std::span<const DemoInfo> demos) {
  require_folder(options.gallery);
  const Headless headless(options, GlNeed::kRequired);
  Json json = headless.json();
  json["files"] = Json::array();
  ExitStatus status = kSuccess;

  const auto take = [&](const DemoInfo& demo, const std::string& name, bool with_panels) {
    const auto runner = headless.make_runner(demo, Sizes::kToSuitDevice);
    const std::filesystem::path path = options.gallery / (name + ".png");
    require_writable(path);
    try {
      const int frames = options.frames.value_or(best_frames(*runner, with_panels));
      write_picture(path, with_panels ? take_screenshot_with_panels(*runner, headless.machine(), options, frames)
                                      : take_screenshot(*runner, options, frames));
    } catch (const Unavailable& error) {
      say(fmt::format("{} is skipped: {}", name, error.what()));
      if (demos.size() == 1) status = kUnavailable;
      return;
    } catch (const std::runtime_error& error) {
      say(fmt::format("{}: {}", name, error.what()));  // the other pictures are still worth having
      status = kFailed;
      return;
    }
    json["files"].push_back(path);
    if (!options.json) fmt::print("{}\n", path.string());
  };
  for (const DemoInfo& demo : demos) take(demo, demo.name, false);
  take(demos.front(), "window", true);

  if (options.json) fmt::print("{}", text_of(json));
  return status;
}

}  // namespace kernelscope
