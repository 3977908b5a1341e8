#include "app/io/npy.h"

#include <cmath>

#include "tests/support/files.h"

namespace kernelscope {
namespace {

using std::string_literals::operator""s;
using testing::ElementsAre;

std::string npy(const std::string& type, const std::string& shape, const std::string& values,
                const std::string& fortran = "False") {
  const std::string header = "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + values;
}

auto decoding_npy(const std::string& bytes) {
  return [bytes] { decode_npy(bytes); };
}

TEST(Npy, WritesTheLayoutThatNumpyDoes) {
  const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (1,), }";
  EXPECT_EQ(encode_npy(Array{{1}, {1.0F}}), "\x93NUMPY\1\0v\0"s + header + std::string(60, ' ') + "\n\0\0\x80\x3F"s);
}

TEST(Npy, ReadsEachKindOfNumber) {
  EXPECT_THAT(decode_npy(npy("|b1", "(2,)", "\0\1"s)).values, ElementsAre(0, 1));
  EXPECT_THAT(decode_npy(npy("|u1", "()", "\xFF")).values, ElementsAre(255));
  EXPECT_THAT(decode_npy(npy("<i2", "(2,)", "\xFE\xFF\0\1"s)).values, ElementsAre(-2, 256));
  EXPECT_THAT(decode_npy(npy(">i8", "(1,)", "\x80\0\0\0\0\0\0\0"s)).values, ElementsAre(-0x1p63F));
  EXPECT_THAT(decode_npy(npy(">f8", "(1,)", "\xBF\xF8\0\0\0\0\0\0"s)).values, ElementsAre(-1.5F));
  EXPECT_THAT(decode_npy(npy(">f2", "(3,)", "\xBE\0\0\1\x7C\0"s)).values, ElementsAre(-1.5F, 0x1p-24F, INFINITY));
}

TEST(Npy, TurnsFortranOrderIntoC) {
  const Array array = decode_npy(npy("|u1", "(2, 3, 2)", {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}, "True"));
  EXPECT_THAT(array.shape, ElementsAre(2, 3, 2));
  EXPECT_THAT(array.values, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
}

TEST(Npy, RefusesWhatItCannotHold) {
  EXPECT_THAT(decoding_npy(npy("<c8", "(1,)", "12345678")), refuses_with("\"<c8\" (complex64) is not supported"));
  EXPECT_THAT(decoding_npy(npy("<i4", "(1,)", "\1\0\0\1"s)), refuses_with("16777217 does not fit"));
  EXPECT_THAT(decoding_npy(npy("|u1", "(1,)", "12")), refuses_with("more bytes"));
  EXPECT_THAT(decoding_npy(npy("|u1", "(-1,)", "1")), refuses_with("damaged"));
  EXPECT_THAT(decoding_npy(npy("|u1", "(4294967296, 4294967296)", "")), refuses_with("damaged"));
  const std::string whole = encode_npy({{2, 2}, {1, 2, 3, 4}});
  for (std::size_t length = 0; length < whole.size(); ++length) {
    ASSERT_THAT(decoding_npy(whole.substr(0, length)), refuses_with("truncated"));
  }
}

}  // namespace
}  // namespace kernelscope
