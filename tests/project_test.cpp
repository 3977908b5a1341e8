// What holds for the source tree and its manual.
#include <fstream>
#include <map>

#include "app/demos/demo_table.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

/// Each with whatever follows `opening` in its text, up to `closing`.
std::vector<std::pair<fs::path, std::string>> mentions_in(const fs::path& folder, const std::string& extensions,
                                                          const std::string& opening, char closing) {
  std::vector<std::pair<fs::path, std::string>> mentions;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    if (!file.is_regular_file() || extensions.find(file.path().extension().string() + " ") == std::string::npos)
      continue;
    const std::string text = read_file(file, kMebibyte);
    for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
      at += opening.size();
      mentions.emplace_back(file, text.substr(at, text.find(closing, at) - at));
    }
  }
  return mentions;
}

/// Such as "kernels", "app/io" or "app/demos/nbody".
std::string part_of(const std::string& path) {
  if (path.starts_with("kernels/")) return "kernels";
  if (path.starts_with("emulator/")) return "emulator";
  if (path.starts_with("app/io/")) return "app/io";
  const std::string folder = fs::path(path).parent_path();
  return folder.ends_with("/prelude") ? fs::path(folder).parent_path().string() : folder;
}

TEST(Includes, PointOneWay) {
  // A part may include itself and whatever ranks lower. The demos do not know each other, nor GL.
  const std::map<std::string, int> ranks{
      {"kernels", -2},   {"emulator", -2},   {"app/os", -1},   {"app/io", 0},     {"app/core", 1},  {"app/paint", 2},
      {"app/report", 2}, {"kernelscope", 3}, {"app/check", 3}, {"app/live", 3},   {"app/gl", 4},    {"app/demos", 4},
      {"app/ui", 5},     {"app/cli", 5},     {"app/serve", 5}, {"app/window", 6}, {"app/modes", 7}, {"app", 8}};
  const auto rank_of = [&](const std::string& part) { return part.starts_with("app/demos/") ? 3 : ranks.at(part); };
  int checked = 0;
  for (const char* folder : {"app", "kernels", "emulator"}) {
    for (const auto& [file, header] : mentions_in(source_path(folder), ".h .cpp .cu .cuh ", "\n#include \"", '"')) {
      if (header.find('/') == std::string::npos) continue;  // within the prelude
      const std::string from = part_of(file.lexically_relative(source_path("")));
      const std::string to = part_of(header);
      const bool draws_with_demo =
          (from == "app/gl" || from == "app/ui") && (to.starts_with("app/demos") || to == "app/live");
      EXPECT_TRUE(from == to || (rank_of(to) < rank_of(from) && !draws_with_demo)) << file << " includes " << header;
      ++checked;
    }
  }
  EXPECT_GT(checked, 500);
}

TEST(Includes, ALibraryStaysInItsPart) {
  const std::map<std::string, Words> allowed{{"imgui", {"app/ui"}},
                                             {"GL", {"app/gl", "app/ui"}},
                                             {"EGL", {"app/gl"}},
                                             {"CLI/", {"app/cli"}},
                                             {"nlohmann/", {"app/core", "app/io"}},
                                             {"jpeglib", {"app/io"}},
                                             {"libwebsockets", {"app/serve"}},
                                             {"spng", {"app/io"}},
                                             {"tiffio", {"app/io"}},
                                             {"webp/", {"app/io"}},
                                             {"stb_image", {"app/io"}}};
  for (const char* folder : {"app", "kernels", "emulator"}) {
    for (const auto& [file, header] : mentions_in(source_path(folder), ".h .cpp .cu .cuh ", "\n#include <", '>')) {
      const std::string part = part_of(file.lexically_relative(source_path("")));
      EXPECT_FALSE((part == "kernels" || part == "emulator") && header.starts_with("fmt/")) << file;
      for (const auto& [library, parts] : allowed) {
        if (!header.starts_with(library)) continue;
        EXPECT_THAT(parts, testing::Contains(part)) << file << " includes " << header;
      }
    }
  }
}

TEST(Manual, EveryDemoHasAPageAndEveryLinkLeadsToAFile) {
  for (const DemoInfo& demo : all_demos())
    EXPECT_TRUE(fs::exists(source_path("docs/demos/" + demo.name + ".md"))) << demo.name;
  for (const auto& [page, link] : mentions_in(source_path("docs"), ".md ", "](", ')')) {
    if (link.starts_with("http")) continue;
    EXPECT_TRUE(fs::exists(page.parent_path() / link.substr(0, link.find('#')))) << page << " links to " << link;
  }
}

using StoredPresets = WithProgram;

// These files are never to be edited: they stand for what users have saved.
TEST_F(StoredPresets, OfTheFirstFormatOpenWhole) {
  int opened = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(source_path("tests/presets/version-1"))) {
    succeed({"--preset=" + file.path().string(), "--save-preset=again.json", "--device=cpu"});
    const Json again = Json::parse(contents("again.json")).flatten();
    const Json stored = Json::parse(read_file(file, kMebibyte)).flatten();
    for (const auto& [key, value] : stored.items()) {
      if (key == "/version") continue;
      EXPECT_EQ(again.value(key, Json()), value) << file << key;
    }
    ++opened;
  }
  EXPECT_EQ(opened, 19);
}

}  // namespace
}  // namespace kernelscope
