// For tests of the built program.
#pragma once

#include <algorithm>

#include "app/core/json.h"
#include "app/os/file.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace kernelscope {

inline std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(KERNELSCOPE_SOURCE) / relative;
}

inline bool has_ffmpeg() { return run_to_end({"ffprobe", "-version"}).status == 0; }

/// "WIDTH,HEIGHT,RATE,FRAMES"
inline std::string probe_video(const std::filesystem::path& path) {
  return run_to_end({"ffprobe", "-v", "error", "-count_frames", "-of", "csv=p=0", "-show_entries",
                     "stream=width,height,r_frame_rate,nb_read_frames", "file:" + path.string()})
      .out;
}

/// Runs kernelscope in an empty folder, with no display.
class WithProgram : public InEmptyFolder {
 protected:
  [[nodiscard]] Ended run(const Words& arguments) const {
    return run_to_end(Words{KERNELSCOPE_PROGRAM} + arguments, folder());
  }

  /// Returns what it printed.
  std::string succeed(const Words& arguments) const {  // NOLINT(modernize-use-nodiscard): often only files matter
    const Ended ended = run(arguments);
    EXPECT_EQ(ended.status, 0) << testing::PrintToString(arguments) << "\n" << ended.out << ended.err;
    return ended.out;
  }

  [[nodiscard]] Json json(const Words& arguments) const { return Json::parse(succeed(arguments + Words{"--json"})); }

  /// Nothing on stdout, and on stderr a last line that holds `text`; only advice about a GPU may come before it.
  void expect_refusal(const Words& arguments, int status, const std::string& text) const {
    SCOPED_TRACE(testing::PrintToString(arguments));
    const Ended ended = run(arguments);
    EXPECT_EQ(ended.status, status);
    EXPECT_EQ(ended.out, "");
    EXPECT_THAT(ended.err, testing::AllOf(testing::StartsWith("kernelscope: "), testing::HasSubstr(text)));
    EXPECT_EQ(std::ranges::count(ended.err, '\n'), ended.err.find("GPU is unused") == std::string::npos ? 1 : 2);
  }

  [[nodiscard]] std::string contents(const std::string& name) const { return read_file(at(name), kGibibyte); }
};

}  // namespace kernelscope
