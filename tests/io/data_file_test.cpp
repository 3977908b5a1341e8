#include "app/io/data_file.h"

#include <cmath>

#include "app/io/difference.h"
#include "app/io/image/hdr.h"
#include "app/os/file.h"
#include "tests/support/files.h"

namespace kernelscope {
namespace {

using DataFile = InEmptyFolder;

/// Its second half is flat, which gives the run-length code something to do.
Array random_radiance(std::size_t height, std::size_t width) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> radiance(0, 4);
  Array array{{height, width, 3}, std::vector<float>(height * width * 3, 0.5F)};
  for (std::size_t i = 0; i < array.values.size() / 2; ++i) array.values[i] = radiance(random);
  return array;
}

TEST_F(DataFile, AsStoredIsWhatTheFileGivesBack) {
  struct Case {
    Data data;
    std::string extension;
    bool is_lossy;
  };
  const Picture picture = random_picture({19, 7}, false, true);
  const Array array = random_radiance(3, 11);
  const Table table{{"a", "b"}, {0.1, 1.0 / 3}};
  for (const auto& [data, extension, is_lossy] : std::vector<Case>{{picture, ".png", false},
                                                                   {picture, ".bmp", false},
                                                                   {picture, ".jpg", true},
                                                                   {picture, ".ppm", true},
                                                                   {picture, ".pgm", true},
                                                                   {array, ".npy", false},
                                                                   {array, ".hdr", true},
                                                                   {table, ".csv", false}}) {
    write_data(at("x" + extension), data);
    const Data read = read_data(at("x" + extension));
    EXPECT_EQ(measure_difference(as_stored(data, extension), read, 0).largest, 0) << extension;
    EXPECT_EQ(measure_difference(data, read, 0).largest > 0, is_lossy) << extension;
  }
}

TEST_F(DataFile, RefusesAnExtensionThatDoesNotSuit) {
  const Array line{{2}, {1, 2}};
  EXPECT_THAT([&] { write_data(at("x.png"), line); }, refuses_with("x.png\": this array is written as .npy"));
  EXPECT_THAT([&] { write_data(at("x.hdr"), line); }, refuses_with("[H, W, 3]"));
  EXPECT_THAT([&] { write_data(at("x"), Table{{"a"}, {1}}); }, refuses_with(".csv"));
  EXPECT_EQ(entry_count(), 0);
  EXPECT_EQ(std::get<Array>(as_stored(line, ".hdr")).values, line.values);
}

TEST_F(DataFile, RefusesJunkUnderAnyName) {
  for (const std::string name : {"x.npy", "x.hdr", "x.png", "x.csv", "x"}) {
    write_file(at(name), std::string("ju\0nk", 5));
    EXPECT_THAT([&] { read_data(at(name)); }, refuses_with(name + "\": is not"));
  }
}

TEST_F(DataFile, HdrKeepsEightBitsAndNoticesEveryTruncation) {
  // Rows narrower than 8 have no run-length code.
  for (const std::size_t width : {1, 7, 8, 150}) {
    const Array array = random_radiance(2, width);
    const std::string bytes = encode_hdr(array);
    EXPECT_LE(measure_difference(decode_hdr(bytes), array, 0).largest, 4.0 / 256);
    for (std::size_t length = 0; length < bytes.size(); ++length) {
      ASSERT_THAT([&] { decode_hdr(bytes.substr(0, length)); }, refuses_with("truncated"));
    }
  }
}

TEST_F(DataFile, HdrDoesNotHideNan) {
  EXPECT_THROW(as_stored(Array{{1, 1, 3}, {0, NAN, 0}}, ".hdr"), std::runtime_error);
  EXPECT_THAT(decode_hdr(encode_hdr({{1, 1, 3}, {1, -1, 0}})).values, testing::ElementsAre(1, 0, 0));
}

}  // namespace
}  // namespace kernelscope
