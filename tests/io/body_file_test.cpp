#include "app/io/table/body_file.h"

#include <fmt/core.h>

#include <bit>

#include "app/io/table/body_table.h"
#include "app/io/table/tipsy.h"
#include "app/os/file.h"
#include "kernels/nbody/simulation.h"
#include "tests/support/files.h"

namespace kernelscope {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

std::vector<nbody::Body> decode_body_table(std::string_view text) {
  std::vector<std::string> remarks;
  return kernelscope::decode_body_table(text, remarks);
}

TEST(BodyTable, ARowOfTotalsIsNoBody) {
  const std::string rows = "name,mass,x,y,z,vx,vy,vz\nSummer,1,1,2,3,4,5,6\nB,2,0.333,0,0,0,0,-1\n";
  for (const char* last :
       {"Total,3,1.333,2,3,4,5,5\n", "GRAND TOTAL:,3\n", "\"Summe\",3,,,,,,\n", "Mean,1.5,1,1,1,1,1,1\n"}) {
    std::vector<std::string> remarks;
    EXPECT_EQ(kernelscope::decode_body_table(rows + last, remarks).size(), 2) << last;
    EXPECT_THAT(remarks, ElementsAre(testing::HasSubstr("line 4")));
  }
  for (const char* last : {",3,1.333,2,3,4,5,5\n", "Yhteensä,3,1.33,2,3,4,5,5\n"})
    EXPECT_THAT([&] { decode_body_table(rows + last); }, refuses_with("line 4 is the sum"));
  EXPECT_EQ(decode_body_table(rows + "C,3,1.333,2,3,4,5,6\n").size(), 3);
}

TEST(BodyTable, ReadsTheSameHoweverItWasSaved) {
  const std::vector<double> expected{1.5, 1, 2, 3, 4, 5, 6, 0, -0.25, 0, 0, 0, 0, 2e-3};
  for (const char* text :
       {"1.5 1 2 3 4 5 6\n0 -0.25 0 0 0 0 0.002\n", "  1.5   1 2\t3 4 5 6  # the sun\n\n0 -.25 0 0 0 0 +2E-3",
        "1.5\t1\t2\t3\t4\t5\t6\r\n0 -0.25 0 0 0 0 2.0D-03\r\n",
        "1.5\t\t1\t2\t3\t4\t5\t6\r0\t-0.25\t\t0\t0\t0\t0\t2e-3\r",
        "\xEF\xBB\xBF"
        "1.5, 1, 2, 3, 4, 5, 6,\n,,,,,,\n0, -0.25, 0, 0, 0, 0, 0.002,\n",
        "1,5;1;2;3;4;5;6\n0;-0,25;0;0;0;0;0,002\n", "1,5 1 2 3 4 5 6\n0 -0,25 0 0 0 0 0,002\n",
        "Two bodies, run 3 of 2024\n2\n7 1.5 1 2 3 4 5 6\n8 0 -0.25 0 0 0 0 0.002\n",
        "Sun 1.5 1 2 3 4 5 6\nProbe 0 -0.25 0 0 0 0 0.002\n",
        "My system;;\n\nName;VZ;Vy;v_x;Z;Y;X;Mass (kg);note\nThe "
        "Sun;6;5;4;3;2;1;1,5;hot\nProbe;0,002;0;0;0;0;-0,25;0\n",
        "# columns: x y z vx vy vz m\n# made today\n1 2 3 4 5 6 1.5\n-0.25 0 0 0 0 0.002 0\n",
        "x [au] y [au] z [au] vx vy vz mass\n1 2 3 4 5 6 1.5\n-0.25 0 0 0 0 0.002 0\n",
        ",mass,x,y,z,vx,vy,vz\n0,1.5,1,2,3,4,5,6\n1,0,-0.25,0,0,0,0,0.002\n",
        "\"mass\" \"x\" \"y\" \"z\" \"vx\" \"vy\" \"vz\"\n\"1\" 1.5 1 2 3 4 5 6\n\"2\" 0 -0.25 0 0 0 0 0.002\n",
        "id\tmass\tx\ty\tz\tvx\tvy\tvz\nThe Sun\t1.5\t1\t2\t3\t4\t5\t6\nA probe\t0\t-0.25\t0\t0\t0\t0\t0.002\n"}) {
    EXPECT_THAT(table_of(decode_body_table(text)).cells, ElementsAreArray(expected)) << text;
  }
}

TEST(BodyTable, NamesABadCellAndDropsNoRow) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"1 2 x 4 5 6 7\n1 2 3 4 5 6 7\n", "line 1, column 3: \"x\" is not a finite number"},
           {"1 2 3 4 5 6 7\n\n1 2 3 nan 5 6 7\n", "line 3, column 4"},
           {"1,2,3,4,5,6,7\n1,2,3,4,5,6,1e999\n", "line 2, column 7"},
           {"1,2,3,4,5,6,7\n#N/A,2,3,4,5,6,7\n", "line 2, column 1"},
           {"1,2,3,4,5,6,7\n1,2,,4,5,6,7\n", "line 2, column 3: \"\" is empty where y"},
           {"1 2 3 4 5 6 7\n1 2 3 4 5 6\n", "line 2, column 7"},
           {"1 2 3 4 5 6 7\n1 2 3 4 5 6 7 8\n", "line 2, column 8"},
           {"1 2 3 4 5 6 7\nthe end\n", "line 2, column 1"},
           {"mass,x,y,z,vx,vy,vz\na,b,c,d,e,f,g\n1,2,3,4,5,6,7\n", "line 2, column 1"},
           {"-1 2 3 4 5 6 7\n", "negative mass"},
           {"1 2 3 4 5 6\n", "line 1 has 6 columns"},
           {"mass,x,y,z,vx,vy\n1,2,3,4,5,6\n", "no column called vz"},
           {"1.000;2;3;4;5;6;7\n", "thousands"},
           {"mass x y z vx vy vz\n", "no rows"}}) {
    EXPECT_THAT([&] { decode_body_table(text); }, refuses_with(cause)) << text;
  }
}

using LongBodyTable = InEmptyFolder;

TEST_F(LongBodyTable, IsRefusedUnreadFromOneRowOverTheLimit) {
  // Reading stops at the first of these bad rows, so the message tells whether it began.
  std::string rest(2 * (std::size_t{nbody::kMaxBodies} - 1), '\n');
  for (std::size_t i = 0; i < rest.size(); i += 2) rest[i] = 'x';
  for (const std::string above : {"", "\xEF\xBB\xBF", "\xEF\xBB\xBFStars\n\nm x y z vx vy vz\n"}) {
    const std::string full = fmt::format("{}1 0 0 0 0 0 0\n{}", above, rest);
    write_file(at("full.txt"), full);
    EXPECT_THAT([&] { read_bodies(at("full.txt")); }, refuses_with("not a finite number")) << above;
    write_file(at("over.txt"), full + "x\n");
    EXPECT_THAT([&] { read_bodies(at("over.txt")); }, refuses_with("limit of 33554432 bodies")) << above;
  }
}

/// One particle of each kind, whose floats count up from 1.
std::string tipsy(bool is_big_endian, bool is_padded) {
  std::vector<std::uint32_t> words{0, 0, 3, 3, 1, 1, 1};
  if (is_padded) words.push_back(0xBAD);
  for (int i = 1; i <= 12 + 9 + 11; ++i) words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(i)));
  std::string bytes;
  for (const std::uint32_t word : words) {
    for (int byte = 0; byte < 4; ++byte) bytes += static_cast<char>(word >> (8 * (is_big_endian ? 3 - byte : byte)));
  }
  return bytes;
}

TEST(Tipsy, ReadsEveryKindInEitherOrderAndWritesItBackTheSame) {
  for (const std::string& bytes : {tipsy(false, true), tipsy(true, true), tipsy(false, false)}) {
    const std::vector<nbody::Body> bodies = decode_tipsy(bytes).bodies;
    EXPECT_THAT(table_of(bodies).cells,
                ElementsAre(1, 2, 3, 4, 5, 6, 7, 13, 14, 15, 16, 17, 18, 19, 22, 23, 24, 25, 26, 27, 28));
    EXPECT_EQ(encode_tipsy(bodies, 0, 0, bytes), bytes);
    EXPECT_EQ(table_of(decode_tipsy(encode_tipsy(bodies, 1, 0.1, "")).bodies).cells, table_of(bodies).cells);
  }
}

TEST(Tipsy, DoublesKeepEveryDigit) {
  // Which fields are doubles: the position, the velocity too, or all.
  for (const auto& [first, end] : {std::pair(1, 4), {1, 7}, {0, 9}}) {
    const std::array<std::uint32_t, 8> header{0, 0, 1, 3, 0, 1, 0, 0};
    std::string bytes(reinterpret_cast<const char*>(header.data()), sizeof header);
    std::vector<double> fields;
    for (int field = 0; field < 9; ++field) {
      const auto append = [&](auto value) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        fields.push_back(value);
      };
      field >= first&& field < end ? append(field + 0.1) : append(static_cast<float>(field + 0.1));
    }
    EXPECT_THAT(table_of(decode_tipsy(bytes).bodies).cells, ElementsAreArray(fields.data(), 7));
    EXPECT_THAT(decode_tipsy(bytes).softenings, ElementsAre(fields[7]));
    EXPECT_EQ(encode_tipsy(decode_tipsy(bytes).bodies, 0, 0, bytes), bytes);
  }
}

TEST(Tipsy, FourBytesShortIsToldFromNoPadding) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> any(-1, 1);
  for (const double shift : {0.0, 5.0}) {  // with the shift, every number could be a mass
    std::vector<nbody::Body> bodies(20);
    for (nbody::Body& body : bodies)
      body = {1, {shift + any(random), any(random), any(random)}, {0, 0, shift + any(random)}};
    const std::string whole = encode_tipsy(bodies, 0, 0.1, "");
    EXPECT_THAT([&] { decode_tipsy(whole.substr(0, whole.size() - 4)); }, refuses_with("cut short"));
    EXPECT_EQ(table_of(decode_tipsy(std::string(whole).erase(28, 4)).bodies).cells,
              table_of(decode_tipsy(whole).bodies).cells);
  }
}

TEST(Tipsy, RefusesCountsThatDisagree) {
  std::string bytes = tipsy(true, true);
  EXPECT_THAT([&] { decode_tipsy(bytes.substr(0, bytes.size() - 8)); },
              refuses_with("take 160 bytes as floats, but it has 152"));
  EXPECT_THAT([&] { decode_tipsy(bytes + "more"); }, refuses_with("but it has 164"));
  bytes.replace(36, 2, "\x7F\xC0");
  EXPECT_THAT([&] { decode_tipsy(bytes); }, refuses_with("the x of body 1 is nan"));
  bytes[11] = 4;
  EXPECT_THAT([&] { decode_tipsy(bytes); }, refuses_with("counts 4 in all"));
}

}  // namespace
}  // namespace kernelscope
