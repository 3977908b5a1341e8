// What holds for every format: damage is refused, spelling does not matter, and a limit is met quickly.
#include "tests/support/parsers.h"

#include <fstream>

#include "app/io/image/picture_file.h"
#include "app/io/npy.h"
#include "kernels/runtime/timer.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

const Parser& parser_called(std::string_view name) { return *std::ranges::find(all_parsers(), name, &Parser::name); }

std::string replaced(const std::string& text, char letter, const std::string& with) {
  std::string result;
  for (const char own : text) result += own == letter ? with : std::string(1, own);
  return result;
}

std::string damaged(std::string bytes, std::mt19937& random) {
  for (int edits = 1 + static_cast<int>(random() % 3); edits > 0 && !bytes.empty(); --edits) {
    const std::size_t at = random() % bytes.size();
    switch (random() % 4) {
      case 0: bytes[at] = static_cast<char>(random()); break;
      case 1: bytes.erase(at, 1 + (random() % 8)); break;
      case 2: bytes.insert(at, bytes.substr(random() % bytes.size(), 1 + (random() % 8))); break;
      default: bytes.insert(at, 1 + (random() % 12), "9-,e\n\xFF"[random() % 6]);
    }
  }
  return bytes;
}

TEST(Parsers, ADamagedFileIsReadOrRefused) {
  std::mt19937 random(1);
  for (const Parser& parser : all_parsers()) {
    for (const std::string& sample : parser.samples) {
      EXPECT_NE(parser.read(sample), "") << parser.name;
      for (int trial = 0; trial < 400; ++trial) {
        const std::string bytes = damaged(sample, random);
        try {
          parser.read(bytes);
        } catch (const InputError& error) {
          EXPECT_STRNE(error.what(), "");
        } catch (const std::exception& error) {
          FAIL() << parser.name << ": " << error.what() << " for " << testing::PrintToString(bytes);
        }
      }
    }
  }
}

TEST(Parsers, LineEndsBlankRowsCaseAndSeparatorsChangeNothing) {
  struct Format {
    const char* name;
    char separator;
    Words others;
  };
  const Words any{"\t", "   ", ",", ", ", ";"};
  for (const auto& [name, separator, others] : std::vector<Format>{{"netpbm", ' ', {"\t", "  "}},
                                                                   {"bodies", ' ', any},
                                                                   {"csv", ',', {"\t", ", ", ";"}},
                                                                   {"fasta", 'g', {"g "}},
                                                                   {"stl", ' ', {"\t", "  "}},
                                                                   {"ply", ' ', {"\t", "  "}},
                                                                   {"pose", ' ', any},
                                                                   {"intrinsics", ' ', any},
                                                                   {"preset", ' ', {"\t", ""}}}) {
    const Parser& parser = parser_called(name);
    const std::string& clean = parser.samples.front();
    for (const std::string& cased : {clean, upper_case(clean)}) {
      for (const std::string& between : others + Words{std::string(1, separator)}) {
        for (const char* line_end : {"\n", "\r\n", "\r", "\n\n", " \r\n\r\n"}) {
          const std::string text = replaced(replaced(cased, separator, between), '\n', line_end);
          SCOPED_TRACE(testing::PrintToString(text));
          EXPECT_EQ(parser.read(text), parser.read(clean));
        }
      }
    }
  }
}

class Limits : public WithProgram {
 protected:
  /// The file is `start` and then a hole, up to `bytes`.
  void write_sparse(const std::string& name, const std::string& start, std::size_t bytes) const {
    write_file(at(name), start);
    std::filesystem::resize_file(at(name), bytes);
  }

  /// It may have a gigabyte, and a second of the processor's time.
  void expect_quick_refusal(const Words& arguments, const char* cause = "limit of") const {
    SCOPED_TRACE(testing::PrintToString(arguments));
    const Ended ended = run_to_end(Words{"prlimit", "--data=1000000000", "--cpu=1", KERNELSCOPE_PROGRAM, "--device=cpu",
                                         "--save-preset=out.json"} +
                                       arguments,
                                   folder());
    EXPECT_EQ(ended.status, 2);
    EXPECT_THAT(ended.err, testing::HasSubstr(cause));
  }
};

TEST_F(Limits, AFileThatIsTooLongIsRefusedUnread) {
  for (const auto& [demo, name] : {std::pair("box", "a.ppm"),
                                   {"nbody", "a.csv"},
                                   {"sort", "a.npy"},
                                   {"isosurface", "a.raw"},
                                   {"live", "a.cu"},
                                   {"raytracer", "a.obj"}}) {
    write_sparse(name, "x", 9 * kGibibyte);
    expect_quick_refusal({demo, std::string("--file=") + name});
  }
  expect_quick_refusal({"--preset=a.csv"});
  expect_quick_refusal({"histogram", "--expect=a.csv"});
  write_file(at("frame-0.depth.png"), "x");
  write_file(at("camera-intrinsics.txt"), "500 0 320 0 500 240 0 0 1");
  write_sparse("frame-0.pose.txt", "1", 2 * kGibibyte);
  expect_quick_refusal({"fusion", "--file=."});
}

TEST_F(Limits, AHeaderThatAsksTooMuchIsRefusedBeforeItsData) {
  write_file(at("a.ply"),
             "ply\nformat binary_little_endian 1.0\nelement vertex 400000000\nproperty float x\nend_header\n");
  expect_quick_refusal({"raytracer", "--file=a.ply"}, "cut short");
  write_sparse("a.png", encode_picture(random_picture({9, 9}, false, false), ".png").substr(0, 33), 3 * kGibibyte);
  expect_quick_refusal({"box", "--file=a.png"}, "damaged");
  write_file(at("a.gltf"), R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "accessors": [{"count": 3e9}],
                               "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
  expect_quick_refusal({"raytracer", "--file=a.gltf"});
  write_sparse("a.ppm", "P6 30000 30000 255\n", 2'700'000'019);
  expect_quick_refusal({"box", "--file=a.ppm"});
  const std::string header = encode_npy(TypedArray{{1100, 1100, 1100}, 'u', 1});
  write_sparse("a.npy", header, header.size() + 1'331'000'000);
  for (const char* demo : {"isosurface", "sort", "reduce"}) expect_quick_refusal({demo, "--file=a.npy"});
  write_sparse("a_1100x1100x1100.raw", "x", 1'331'000'000);
  expect_quick_refusal({"isosurface", "--file=a_1100x1100x1100.raw"});
  const std::array<std::uint32_t, 8> words{0, 0, 1U << 26U, 3, 0, 1U << 26U, 0, 0};
  write_sparse("a.tipsy", {reinterpret_cast<const char*>(words.data()), sizeof(words)},
               sizeof(words) + (std::size_t{36} << 26U));
  expect_quick_refusal({"nbody", "--file=a.tipsy"});
}

TEST_F(Limits, ATableMayHoldTheMostBodiesAndNotOneMore) {
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    // The bad cell ends the reading of a table that is let in.
    const std::string start = "A title\nmass x y z vx vy vz\n1 0 0 0 0 0 0\n\n ,;\n # a comment\n1 0 0 0 0 0 bad\n";
    std::ofstream file(at("a.txt"));
    file << replaced(start, '\n', line_end);
    const std::string row = std::string(" 1") + line_end;
    for (std::size_t rows = 2; rows < std::size_t{1} << 25U; ++rows) file << row;
    file.flush();
    const Ended ended =
        run_to_end({KERNELSCOPE_PROGRAM, "nbody", "--device=cpu", "--file=a.txt", "--save-preset=out.json"}, folder());
    EXPECT_THAT(ended.err, testing::HasSubstr("line 7, column 7"));
    file << "1" << std::flush;
    expect_quick_refusal({"nbody", "--file=a.txt"});
  }
}

TEST_F(Limits, TextThatGoesOnTooLongIsRefusedQuickly) {
  const auto write_repeated = [&](const char* name, const std::string& line, std::size_t lines) {
    std::string chunk;
    for (int i = 0; i < 1024; ++i) chunk += line;
    std::ofstream file(at(name));
    for (std::size_t done = 0; done < lines; done += 1024) file << chunk;
  };
  write_repeated("a.csv", ",1", std::size_t{1} << 25U);
  expect_quick_refusal({"nbody", "--file=a.csv"});
  expect_quick_refusal({"histogram", "--expect=a.csv"});
  for (const char* row : {"1 0 0 0 0 0 0\n", "1 0 0 0 0 0 0\r"}) {
    write_repeated("a.csv", row, (std::size_t{1} << 25U) + 2000);
    expect_quick_refusal({"nbody", "--file=a.csv"});
  }
  write_repeated("a.csv", std::string(64, 'A') + "\n", (std::size_t{1} << 22U) + 1);
  expect_quick_refusal({"align", "--file=a.csv", "--file=a.csv"});
}

}  // namespace
}  // namespace kernelscope
