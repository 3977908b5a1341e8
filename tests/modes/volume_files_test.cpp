// Volumes, meshes and recordings, through the program.
#include <fmt/core.h>

#include <cmath>

#include "app/io/data_file.h"
#include "app/io/image/picture_file.h"
#include "app/io/mesh/mesh_file.h"
#include "app/io/table/matrix.h"
#include "app/io/volume_file.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

using VolumeFiles = WithProgram;

fs::path shared(const char* name) { return fs::path(KERNELSCOPE_TEST_DATA) / name; }

std::string npy(const std::string& type, bool is_fortran, const std::string& shape, const std::string& values) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type,
                                         is_fortran ? "True" : "False", shape);
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + values;
}

std::string depth_png(Size size, std::uint16_t depth) {
  Picture picture{.size = size,
                  .is_grey = true,
                  .is_deep = true,
                  .deep_pixels = std::vector(size.area(), Rgba16{depth, depth, depth, 65535})};
  round_deep_pixels(picture);
  return encode_picture(picture, ".png");
}

TEST_F(VolumeFiles, LyapunovRunsToItsEndAndRawIsTheArrayWithNoHeader) {
  const Words job{"lyapunov", "--resolution=36", "--iterations=100000", "--sequence=A", "--size=8x8"};
  succeed(job + Words{"--output=cube.npy"});
  succeed(job + Words{"--output=part.raw", "--frames=1"});
  const auto cube = std::get<Array>(read_data(at("cube.npy")));
  const std::vector<float> part = std::get<Array>(read_data(at("part.raw"))).values;
  EXPECT_THAT(cube.shape, ElementsAre(36, 36, 36));
  EXPECT_THAT(cube.values, testing::Each(testing::Not(testing::IsNan())));
  ASSERT_EQ(part.size(), cube.values.size());
  EXPECT_EQ(part[100], cube.values[100]);
  EXPECT_TRUE(std::isnan(part.back()));
  succeed({"lyapunov", "--resolution=5", "--output=small.raw"});
  succeed({"lyapunov", "--resolution=5", "--expect=small.raw"});
  expect_refusal({"lyapunov", "--sequence=AB?", "--output=cube.npy"}, 2, "'?'");
}

TEST_F(VolumeFiles, AVolumeReadsAlikeInEveryLayout) {
  const std::string counting{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  std::string big_endian;
  for (const char value : counting) big_endian += {0, value};
  const std::vector<std::tuple<std::string, std::string, RawLayout>> files{
      {"c.npy", npy("|u1", false, "2, 2, 3", counting), {}},
      {"fortran.NPY", npy("|i1", true, "2, 2, 3", {0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11}), {}},
      {"channel.dat", npy(">i2", false, "2, 2, 3, 1", big_endian), {}},
      {"scan.raw", counting, {"3X2x2", ""}},
      {"scan.raw", big_endian, {"3, 2, 2", "uint16be"}},
      {"Scan_3x2x2_INT16BE.raw", big_endian, {}}};
  for (const auto& [name, bytes, layout] : files) {
    write_file(at(name), bytes);
    const Volume volume = read_volume(at(name), layout);
    EXPECT_EQ(volume.extent, (Vec3i{3, 2, 2})) << name;
    EXPECT_THAT(volume.values, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)) << name;
  }
  write_file(at("large.npy"), npy("<i4", false, "2, 2, 2", std::string(32, '\x7f')));
  EXPECT_EQ(read_volume(at("large.npy"), {}).highest, static_cast<float>(0x7f7f7f7f));
  write_data(at("holes.npy"), Array{{2, 2, 2}, {NAN, -INFINITY, INFINITY, 1, 2, 3, 4, 5}});
  EXPECT_THAT(read_volume(at("holes.npy"), {}).values, ElementsAre(1, 1, 5, 1, 2, 3, 4, 5));
}

TEST_F(VolumeFiles, ABadVolumeNamesItsFault) {
  write_file(at("scan.raw"), std::string(24, 'a'));
  write_data(at("flat.npy"), Array{{2, 2}, {1, 2, 3, 4}});
  const auto refused = [&](const Words& flags, const std::string& text) {
    expect_refusal(Words{"isosurface", "--output=out.ply"} + flags, 2, text);
  };
  refused({"--file=scan.raw", "--dims=2x3x4", "--type=uint16"},
          "holds 24 bytes, but --dims=2x3x4 of --type=uint16 needs 48");
  refused({"--file=scan.raw"}, "--dims=XxYxZ");
  refused({"--file=scan.raw", "--dims=4x6"}, "like 48x62x42");
  refused({"--file=scan.raw", "--dims=1x4x6"}, "two samples");
  refused({"--file=scan.raw", "--dims=4294967296x4294967296x2"}, "limit");
  refused({"--file=flat.npy"}, "three axes");
  refused({"--field=file"}, "needs a file");
  EXPECT_FALSE(fs::exists(at("out.ply")));
}

TEST_F(VolumeFiles, AMeshIsInVoxelsTimesTheSpacingAndMayBeEmpty) {
  write_data(at("ramp.npy"), Array{{2, 2, 2}, {0, 0, 0, 0, 4, 4, 4, 4}});
  for (const std::string name : {"out.ply", "out.OBJ"}) {
    succeed({"isosurface", "--file=ramp.npy", "--iso=1", "--spacing=2,3,8", "--output=" + name});
    const auto mesh = std::get<Mesh>(read_data(at(name)));
    EXPECT_EQ(mesh.triangles.size(), 2);
    EXPECT_THAT(mesh.vertices,
                testing::IsSupersetOf({MeshVertex{{0, 0, 2}, {0, 0, -1}}, MeshVertex{{2, 3, 2}, {0, 0, -1}}}));
    EXPECT_EQ(run({"isosurface", "--file=ramp.npy", "--iso=1", "--expect=" + name}).status, 1);
    succeed({"isosurface", "--file=ramp.npy", "--iso=9", "--output=" + name});
    succeed({"isosurface", "--file=ramp.npy", "--iso=9", "--expect=" + name});
  }
}

TEST_F(VolumeFiles, SamplesOnTheSurfaceMakeNoTwinVertices) {
  write_data(at("dent.npy"), Array{{2, 2, 2}, {1, 2, 2, 2, 2, 2, 2, 2}});
  succeed({"isosurface", "--file=dent.npy", "--iso=1", "--output=out.ply"});
  const std::vector<MeshVertex> vertices = std::get<Mesh>(read_data(at("out.ply"))).vertices;
  ASSERT_EQ(vertices.size(), 3);
  EXPECT_THAT(length(vertices[0].position - vertices[1].position), testing::AllOf(testing::Gt(0), testing::Lt(0.001)));
}

TEST_F(VolumeFiles, AFileWinsOverAPresetsField) {
  write_file(at("ramp_2x2x2.raw"), "aaaazzzz");
  succeed({"isosurface", "--field=sphere", "--resolution=9", "--save-preset=sphere.json"});
  EXPECT_EQ(json({"--preset=sphere.json", "--file=ramp_2x2x2.raw"}).at("readouts").at("dims"), "2x2x2");
}

TEST(MeshFile, AssimpReadsAPlyWhateverItsFirstByte) {
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    const Mesh mesh{{{{std::bit_cast<float>(0x3F800000U + byte), 2, 3}, {}}, {{4, 5, 6}, {}}, {{7, 8, 10}, {}}},
                    {{0, 1, 2}}};
    const Mesh read = decode_mesh(encode_mesh(mesh, ".ply"), ".ply");
    ASSERT_EQ(read.triangles, mesh.triangles) << byte;
    ASSERT_LT(length(read.vertices[0].position - mesh.vertices[0].position), 2e-7) << byte;
  }
}

TEST(MeshFile, APlyCutAnywhereIsRefused) {
  const std::string bytes = encode_mesh({{{{1, 2, 3}, {}}, {{4, 5, 6}, {}}, {{7, 8, 10}, {}}}, {{0, 1, 2}}}, ".ply");
  for (std::size_t length = 1; length < bytes.size(); ++length) {
    EXPECT_THROW(decode_mesh(bytes.substr(0, length), ".ply"), InputError) << length;
  }
}

TEST_F(VolumeFiles, TheRealScansMeshAndAssimpReadsThemBack) {
  if (!fs::exists(shared("volumes"))) GTEST_SKIP() << "the public test files are not in " << shared("volumes");
  const Words head{"isosurface", "--file=" + shared("volumes/HeadMRVolume.raw").string(), "--dims=48x62x42",
                   "--iso=50.5"};
  const Words protein{"isosurface", "--file=" + shared("volumes/ironProt_68x68x68_uint8.raw").string()};
  EXPECT_EQ(json(head).at("readouts").at("vertices"), 24363);  // as scikit-image finds
  for (const Words& scan : {head, protein}) {
    succeed(scan + Words{"--autotest"});
    for (const std::string name : {"out.ply", "out.obj"}) {
      const Json readouts = json(scan + Words{"--output=" + name}).at("readouts");
      EXPECT_GT(readouts.at("triangles"), 10'000);
      EXPECT_EQ(readouts.at("triangles"), std::get<Mesh>(read_data(at(name))).triangles.size());
    }
  }
}

TEST(Matrix, ReadsAsPeopleSaveIt) {
  for (const char* text : {"1.5 -2\n3e1 4\n",
                           "\xEF\xBB\xBF"
                           "1.5\t-2\t\r\n\r\n+30\t4.0",
                           "Pose 7\n1.5,-2\n# below\n30, 4 # last\n", "1,5;-2\r30;4\r", "1,5 -2\n30 4",
                           "[[1.5, -2],\n [30, 4]]", "\"1.5\",\"-2\"\n30,4", "1.5,-2, 30,4"}) {
    EXPECT_THAT(decode_matrix(text), ElementsAre(1.5, -2, 30, 4)) << text;
  }
  EXPECT_THAT([] { decode_matrix("1 2\n3 x"); }, refuses_with("line 2: \"x\""));
  EXPECT_THAT([] { decode_matrix("N/A 2 3\n4 5 6"); }, refuses_with("line 1"));
}

class Recordings : public WithProgram {
 protected:
  void SetUp() override {
    fs::create_directory(at("in"));
    write_file(at("in/camera-intrinsics.txt"), "40 0 15.5\n0 40 11.5\n0 0 1\n");
  }

  /// Of a wall at z = 2.
  void add_frame(const std::string& number, double z) {
    write_file(at("in/frame-" + number + ".depth.png"),
               depth_png({32, 24}, static_cast<std::uint16_t>(2000 - (1000 * z))));
    write_file(at("in/frame-" + number + ".pose.txt"), fmt::format("1 0 0 0\n0 1 0 0\n0 0 1 {}\n0 0 0 1\n", z));
  }
};

TEST_F(Recordings, FramesGoByNumberAndABadPoseIsSkippedByName) {
  add_frame("9", 0);
  add_frame("100", 0.5);
  const std::vector<std::string> poses{"",
                                       "INF INF INF INF\n",
                                       "1 0 0 0 0 1 0 0 0 0 1 nan 0 0 0 1",
                                       "2 0 0 0 0 2 0 0 0 0 2 0 0 0 0 1",
                                       "1 0 0 0 0 1 0 0 0 0 1 0 3 2 1 1",
                                       "1 0 0 1e9 0 1 0 0 0 0 1 0 0 0 0 1",
                                       "1 0 0"};
  for (std::size_t bad = 0; bad < poses.size(); ++bad) {
    add_frame(fmt::format("02{}", bad), 1);
    const fs::path pose = at(fmt::format("in/frame-02{}.pose.txt", bad));
    poses[bad].empty() ? static_cast<void>(fs::remove(pose)) : write_file(pose, poses[bad]);
  }
  const Ended ended = run({"fusion", "--file=in", "--output=depth.npy", "--json"});
  ASSERT_EQ(ended.status, 0) << ended.err;
  for (std::size_t bad = 0; bad < poses.size(); ++bad)
    EXPECT_THAT(ended.err, HasSubstr(fmt::format("frame-02{}.", bad)));
  EXPECT_EQ(Json::parse(ended.out).at("readouts").at("frames_fused"), 2);
  const auto depths = std::get<Array>(read_data(at("depth.npy")));
  EXPECT_THAT(depths.shape, ElementsAre(24, 32));
  EXPECT_THAT(depths.values, testing::Each(testing::FloatNear(1.5F, 1e-4F)));
  succeed({"fusion", "--file=in/frame-9.pose.txt", "--frames=1", "--output=depth.npy"});
  EXPECT_NEAR(std::get<Array>(read_data(at("depth.npy"))).values[400], 2, 1e-4);
}

TEST_F(Recordings, ColorOfAnotherSizeReachesTheMesh) {
  add_frame("0", 0);
  write_data(at("in/Frame-0.COLOR.png"), Picture{{50, 30}, std::vector(1500, Rgba8{11, 122, 233, 255})});
  succeed({"fusion", "--file=in", "--voxel=0.1", "--output=wall.ply"});
  EXPECT_THAT(contents("wall.ply"), testing::AllOf(HasSubstr("uchar red"), HasSubstr("\x0b\x7a\xe9")));
  EXPECT_GT(std::get<Mesh>(read_data(at("wall.ply"))).triangles.size(), 200);
}

TEST_F(Recordings, ATumFolderHasItsOwnScaleAndTimes) {
  // The camera looks along x, at a wall at x = 2. At the second picture it is halfway from x = 0 to 1.
  fs::create_directory(at("in/depth"));
  for (const auto& [name, units] : {std::pair("a", 10000), {"b", 7500}, {"late", 1}})
    write_file(at(fmt::format("in/depth/{}.png", name)), depth_png({32, 24}, static_cast<std::uint16_t>(units)));
  write_data(at("in/rgb.png"), Picture{{32, 24}, std::vector(768, Rgba8{11, 122, 233, 255})});
  write_file(at("in/depth.txt"),
             "# depth maps\r\n1305031102.00 depth/a.png\r\n1305031102.05 depth/b.png\r\n1305031109 depth/late.png\r\n");
  write_file(at("in/rgb.txt"), "1305031102.01 rgb.png\n1305031102.04 rgb.png\n");
  write_file(
      at("in/groundtruth.txt"),
      "# time tx ty tz qx qy qz qw\n1305031102.0 0 0 0 0 0.7071 0 0.7071\n1305031102.1 1 0 0 0 0.7071 0 0.7071\n");
  for (const bool has_intrinsics : {true, false}) {
    if (!has_intrinsics) fs::remove(at("in/camera-intrinsics.txt"));
    const Ended ended = run({"fusion", "--file=in", "--voxel=0.05", "--output=wall.ply"});
    EXPECT_THAT(ended.err, HasSubstr("late.png\": is skipped"));
    EXPECT_EQ(ended.err.find("those of a Kinect") == std::string::npos, has_intrinsics);
    const Mesh wall = std::get<Mesh>(read_data(at("wall.ply")));
    ASSERT_GT(wall.triangles.size(), 200);
    for (const MeshVertex& vertex : wall.vertices) ASSERT_NEAR(vertex.position.x, 2, 1e-3);
    EXPECT_THAT(contents("wall.ply"), HasSubstr("\x0b\x7a\xe9"));
  }
  const Ended refused = run({"fusion", "--file=in", "--frames=1", "--screenshot=in/depth/b.png"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("would be overwritten"));
}

TEST_F(Recordings, ABadFolderNamesItsFault) {
  const auto refused = [&](const std::string& text) {
    expect_refusal({"fusion", "--file=in", "--output=out.ply"}, 2, text);
  };
  refused("no frame-N.depth.png");
  add_frame("0", 0);
  add_frame("1", 0);
  write_file(at("in/frame-1.depth.png"), depth_png({32, 24}, 9).substr(0, 50));
  refused("frame-1.depth.png\": the PNG is truncated");
  write_data(at("in/frame-1.depth.png"), random_picture({32, 24}, true, false));
  refused("not a 16-bit grey picture");
  expect_refusal({"fusion", "--file=in", "--autotest"}, 2, "not a 16-bit grey picture");
  write_file(at("in/frame-1.depth.png"), depth_png({30, 24}, 9));
  refused("is not 32x24");
  write_file(at("in/camera-intrinsics.txt"), "525 0 319.5 0 525 239.5 0 0 1");
  refused("does not suit camera-intrinsics.txt");
  fs::remove(at("in/camera-intrinsics.txt"));
  refused("no camera-intrinsics.txt");
  EXPECT_FALSE(fs::exists(at("out.ply")));
}

TEST_F(Recordings, TheLivingRoomCastsBackToWithinACentimetre) {
  const fs::path room = shared("depth/livingroom");
  if (!fs::exists(room)) GTEST_SKIP() << "the public test files are not in " << room;
  succeed({"fusion", "--file=" + room.string(), "--output=depth.npy"});
  const std::vector<float> cast = std::get<Array>(read_data(at("depth.npy"))).values;
  const std::vector<Rgba16> input = read_picture(room / "frame-000004.depth.png").deep_pixels;
  ASSERT_EQ(cast.size(), input.size());
  double measured = 0;
  double near = 0;
  for (std::size_t pixel = 0; pixel < cast.size(); ++pixel) {
    measured += input[pixel].r != 0 ? 1 : 0;
    near += input[pixel].r != 0 && std::abs(cast[pixel] - (input[pixel].r / 1000.0)) < 0.01 ? 1 : 0;
  }
  EXPECT_GT(near, measured / 2);
  succeed({"fusion", "--file=" + room.string(), "--output=room.ply"});
  EXPECT_GT(std::get<Mesh>(read_data(at("room.ply"))).triangles.size(), 100'000);
}

}  // namespace
}  // namespace kernelscope
