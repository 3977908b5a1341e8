// For tests of kernelscope check.
#pragma once

#include "tests/support/devices.h"
#include "tests/support/program.h"

namespace kernelscope {

class CheckCommand : public WithProgram {
 protected:
  void SetUp() override {
    if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
  }

  /// Each test has a cache of its own.
  [[nodiscard]] Words command(const Words& arguments) const {
    return Words{"XDG_CACHE_HOME=" + at("cache").string(), KERNELSCOPE_PROGRAM, "check"} + arguments;
  }
  [[nodiscard]] Ended check(const Words& arguments) const { return run_to_end(command(arguments), folder()); }

  void expect_status(const std::string& source, int status, const std::string& text, const Words& flags = {}) const {
    write_file(at("my.cu"), source);
    const Ended ended = check(Words{"my.cu"} + flags);
    EXPECT_EQ(ended.status, status) << ended.err;
    EXPECT_THAT(ended.err, testing::HasSubstr(text));
  }
};

}  // namespace kernelscope
