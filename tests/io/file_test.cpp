#include "app/os/file.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "tests/support/files.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

using File = InEmptyFolder;

/// Makes writes fail part of the way, as a full disk does.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  sighandler_t handler_;
  rlimit before_{};
};

TEST_F(File, ReadsBackWhatWasWrittenUpToTheLimit) {
  const std::string bytes = std::string(200'000, '\0') + "\r\n\xFF";
  write_file(at("a"), bytes);
  EXPECT_EQ(read_file(at("a"), bytes.size()), bytes);
  EXPECT_THAT([&] { read_file(at("a"), bytes.size() - 1); }, refuses_with("limit of 200002 bytes"));
  EXPECT_EQ(entry_count(), 1);
}

TEST_F(File, SaysWhyItCannotRead) {
  write_file(at("empty"), "");
  EXPECT_THAT([&] { read_file(at("empty"), 9); }, refuses_with("empty\": is empty"));
  EXPECT_THAT([&] { read_file(at("{}\n%s"), 9); }, refuses_with("{}\\n%s\": cannot read: No such file"));
  EXPECT_THAT([&] { read_file(at(""), 9); }, refuses_with("is a folder"));
  EXPECT_THAT([] { read_file("/dev/zero", kGibibyte); }, refuses_with("is a device"));
}

TEST_F(File, PassesThroughAPipeWithoutReplacingIt) {
  ASSERT_EQ(mkfifo(at("pipe").c_str(), S_IRWXU), 0);
  require_writable(at("pipe"));
  auto writer = std::async(std::launch::async, [&] { write_file(at("pipe"), "through"); });
  EXPECT_EQ(read_file(at("pipe"), 9), "through");
  writer.get();
  writer = std::async(std::launch::async, [&] { write_file(at("pipe"), "far too long"); });
  EXPECT_THAT([&] { read_file(at("pipe"), 9); }, refuses_with("limit"));
  writer.get();
  EXPECT_TRUE(fs::is_fifo(at("pipe")));
}

TEST_F(File, KeepsPermissionsAndSymlinks) {
  constexpr fs::perms kUnusual = fs::perms::owner_all | fs::perms::others_read;
  fs::create_symlink("target", at("link"));
  write_file(at("link"), "first");
  fs::permissions(at("target"), kUnusual);
  write_file(at("link"), "second");
  EXPECT_TRUE(fs::is_symlink(at("link")));
  EXPECT_EQ(read_file(at("target"), 9), "second");
  EXPECT_EQ(fs::status(at("target")).permissions(), kUnusual);
}

TEST_F(File, KeepsItsOwnerWhoeverReplacesIt) {
  if (geteuid() != 0) GTEST_SKIP() << "needs root, to make files of other users";
  const auto owner = [&] {
    struct stat status{};
    stat(at("a").c_str(), &status);
    return std::pair<int, int>(status.st_uid, status.st_gid);
  };
  write_file(at("a"), "first");
  ASSERT_EQ(chown(at("a").c_str(), 1234, 5678), 0);
  write_file(at("a"), "by root");
  EXPECT_EQ(owner(), std::pair(1234, 5678));
  for (const fs::path& path : {folder(), at("a")}) fs::permissions(path, fs::perms::all);
  ASSERT_EQ(seteuid(4321), 0);
  EXPECT_NO_THROW(write_file(at("a"), "other"));
  ASSERT_EQ(seteuid(0), 0);
  EXPECT_EQ(owner(), std::pair(1234, 5678));
  EXPECT_EQ(read_file(at("a"), 9), "other");
  EXPECT_EQ(entry_count(), 1);
}

TEST_F(File, RivalsForANumberedNameEachGetTheirOwn) {
  std::vector<std::future<fs::path>> rivals;
  rivals.reserve(8);
  for (int i = 0; i < 8; ++i)
    rivals.push_back(
        std::async(std::launch::async, [&, i] { return create_numbered_file(at("take"), ".mp4", std::to_string(i)); }));
  for (int i = 0; i < 8; ++i) EXPECT_EQ(read_file(rivals[i].get(), 9), std::to_string(i));
  EXPECT_EQ(entry_count(), 8);
}

TEST_F(File, AFailedWriteLeavesTheEarlierFileAndNothingElse) {
  write_file(at("a"), "earlier");
  const auto write_too_much = [&] {
    const FileSizeLimit limit(100);
    write_file(at("a"), std::string(101, 'x'));
  };
  EXPECT_THAT(write_too_much, testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("File too large")));
  EXPECT_EQ(read_file(at("a"), 9), "earlier");
  EXPECT_EQ(entry_count(), 1);
}

TEST_F(File, FindsAnUnwritablePathAndLeavesNothing) {
  require_writable(at("new.png"));
  EXPECT_THAT([&] { require_writable(at("missing/new.png")); }, refuses_with("new.png\": cannot write"));
  EXPECT_THAT([&] { require_writable(at(std::string(300, 'a'))); }, refuses_with("too long"));
  EXPECT_THAT([&] { require_writable(at("")); }, refuses_with("is a folder"));
  EXPECT_THAT([] { require_writable(""); }, refuses_with("is empty"));
  EXPECT_EQ(entry_count(), 0);
  fs::create_symlink("loop", at("loop"));
  EXPECT_THAT([&] { require_writable(at("loop")); }, refuses_with("symbolic links"));
}

TEST_F(File, RespectsAProtectedFile) {
  if (geteuid() == 0) GTEST_SKIP() << "root may read and write any file";
  write_file(at("a"), "earlier");
  fs::permissions(at("a"), fs::perms::none);
  EXPECT_THAT([&] { write_file(at("a"), "later"); }, refuses_with("Permission denied"));
  EXPECT_THAT([&] { read_file(at("a"), 9); }, refuses_with("Permission denied"));
}

TEST_F(File, NormalisesExtensions) {
  EXPECT_EQ(extension_of("a.b/Photo.JPEG"), ".jpg");
  EXPECT_EQ(extension_of("a.tar.PNG"), ".png");
  EXPECT_EQ(extension_of("a.b/photo"), "");
}

}  // namespace
}  // namespace kernelscope
