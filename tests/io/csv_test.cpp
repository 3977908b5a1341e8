#include "app/io/table/csv.h"

#include <bit>
#include <cmath>

#include "tests/support/files.h"

namespace kernelscope {
namespace {

using testing::ElementsAre;

auto decoding(const std::string& text) {
  return [text] { decode_csv(text); };
}

TEST(Csv, ReadsOneTableHoweverItWasSaved) {
  for (const char* const text : {
           "mass,x\n1.5,-2\n3000,0.25\n",
           "\xEF\xBB\xBFmass,x\r\n1.5,-2\r\n3000,0.25",
           "mass,x\r1.5,-2\r3000,0.25\r",
           "Run 7; final\nExported,2024\n\nmass,x\n,\n1.5,-2\n\n# note\n3000,0.25\n,\n",
           "sep=;\nmass;x;;\n1,5;-2;;\n3000;0,25;;\n",
           "mass\tx\n1,5\t-2\n3000\t0,25\n",
           "\"mass\",\"x\"\n\"1,5\",\"-2\"\n\"3000\",\"0,25\"\n",
           " mass , x \n +1.5 , -2. \n 3E+03 , .25 \n",
           "# mass,x\n1.5,-2\n3000,0.25\n",
           ",mass,x\n0,1.5,-2\n1,3000,0.25\n",
       }) {
    SCOPED_TRACE(text);
    const Table table = decode_csv(text);
    EXPECT_THAT(table.columns, ElementsAre("mass", "x"));
    EXPECT_THAT(table.cells, ElementsAre(1.5, -2, 3000, 0.25));
  }
}

TEST(Csv, NamesTheLineAndColumnOfABadCell) {
  EXPECT_THAT(decoding("a,b\r\n\r\n1,{}\r\n3,4\r\n"), refuses_with("line 3, column 2: \"{}\" is not a number"));
  EXPECT_THAT(decoding("a,b\n1,2\n3\n"), refuses_with("line 3, column 2"));
  EXPECT_THAT(decoding("a,b\n1,2\n3,4,5\n"), refuses_with("line 3, column 3"));
  EXPECT_THAT(decoding("a,b\n1,1e999\n"), refuses_with("line 2, column 2"));
  EXPECT_THAT(decoding("a,A\n1,2\n"), refuses_with("line 1, column 2"));
  EXPECT_THAT(decoding("a,,b\n1,2,3\n"), refuses_with("line 1, column 2"));
}

TEST(Csv, ASpreadsheetErrorIsNoComment) {
  for (const std::string cell : {"#N/A", "#DIV/0!", "#NAME?", "#####"}) {
    EXPECT_THAT(decoding("a,b\n1,2\n" + cell + ",4\n"), refuses_with("line 3, column 1"));
  }
  EXPECT_THAT(decode_csv("#####\n#note\na,b\n# A, B\n1,2\n").cells, ElementsAre(1, 2));
}

TEST(Csv, DoesNotGuessAtThousandsSeparators) {
  EXPECT_THAT(decoding("a\tb\n1\t1,234\n"), refuses_with("line 2, column 2: \"1,234\" may hold a thousands"));
  EXPECT_THAT(decoding("a;b\n1;1.234\n"), refuses_with("thousands"));
  EXPECT_THAT(decoding("a;b\n1,5;1.234\n"), refuses_with("another decimal mark"));
  EXPECT_THAT(decode_csv("a\tb\n1,234\t0,125\n").cells, ElementsAre(1.234, 0.125));
  EXPECT_THAT(decode_csv("a;b\n1;1,234\n").cells, ElementsAre(1, 1.234));
}

TEST(Csv, RefusesWhatIsNoTable) {
  EXPECT_THAT(decoding("1,2\n3,4\n"), refuses_with("no header"));
  EXPECT_THAT(decoding("#\n1,2\n"), refuses_with("line 2"));
  EXPECT_THAT(decoding({'\xFF', '\xFE', 'a', '\0'}), refuses_with("UTF-8"));
}

TEST(Csv, ReadsBackExactlyWhatItWrote) {
  std::mt19937_64 random(1);
  Table table{{"plain", "a;b, \"c\""}, {INFINITY, -INFINITY, 5e-324, 1.234}};
  while (table.cells.size() < 2000) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isnan(value)) table.cells.push_back(value);
  }
  const Table read = decode_csv(encode_csv(table));
  EXPECT_EQ(read.columns, table.columns);
  EXPECT_EQ(read.cells, table.cells);
  EXPECT_EQ(encode_csv({{"bin", "count"}, {0, 16777217, 1, 0.1}}), "bin,count\n0,16777217\n1,0.1\n");
}

}  // namespace
}  // namespace kernelscope
