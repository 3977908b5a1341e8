// How the CUDA toolkit is fetched and found. Every program that would reach a GPU or the network is a mock.
#include "app/os/toolkit.h"

#include <map>
#include <optional>
#include <sstream>

#include "tests/support/program.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class WithMocks : public WithProgram {
 protected:
  void script(const std::string& name, const std::string& body) const {
    fs::create_directories(at(name).parent_path());
    write_file(at(name), "#!/bin/bash\n" + body + "\n");
    fs::permissions(at(name), fs::perms::owner_exec, fs::perm_options::add);
  }
};

/// A machine whose path has only the basic commands and the mocks.
class GetCuda : public WithMocks {
 protected:
  void SetUp() override {
    fs::create_directory(at("bin"));
    const std::string link = R"sh(for name; do ln -s "$(type -P "$name")" bin; done)sh";
    ASSERT_EQ(run_to_end({"bash", "-c", link, "-", "bash", "cp", "dirname", "find", "flock", "grep", "ln", "mkdir",
                          "mv", "rm", "nproc", "readlink", "sed", "sleep", "sort"},
                         folder())
                  .status,
              0);
    script("nvcc", "");
    pip("");
  }

  /// It runs `then` once the files are in place.
  void pip(const std::string& then) const {
    script("bin/python3", R"sh([[ $3 == install ]] || exit 0
echo "pip ${*: -1}" >>"$HOME/log"
for word; do [[ $word == --target=* ]] && root=${word#*=}/nvidia/cu13; done
mkdir -p "$root"/{bin,lib} && cp "$HOME/nvcc" "$root/bin" && : >"$root/lib/libcudart.so.13"
)sh" + then);
  }

  void micromamba() const {
    script("bin/micromamba", R"sh(echo micromamba >>"$HOME/log"
while [[ $1 != --prefix ]]; do shift; done
mkdir -p "$2/bin" && cp "$HOME/nvcc" "$2/bin")sh");
  }

  void gpu(const std::string& driver, const std::string& capabilities) const {
    script("bin/nvidia-smi",
           "if [[ $1 == *driver* ]]; then echo " + driver + "; else printf '%s\\n' " + capabilities + "; fi");
  }

  [[nodiscard]] Words alone() const { return {"env", "-i", "PATH=" + at("bin").string(), "HOME=" + folder().string()}; }
  [[nodiscard]] Words command() const { return alone() + Words{source_path("tools/get-cuda").string()}; }
  [[nodiscard]] Ended get(const Words& arguments = {}) const { return run_to_end(command() + arguments); }
  [[nodiscard]] fs::path cache() const { return at(".cache/kernelscope"); }
  [[nodiscard]] std::string chosen() const { return fs::read_symlink(cache() / "cuda").string(); }
  [[nodiscard]] std::string log() const { return fs::exists(at("log")) ? contents("log") : ""; }

  static constexpr std::string_view kOneDownload = "pip cuda-toolkit[nvcc,cudart,nvrtc,cccl,crt,nvvm,nvtx]==13.0.2\n";
};

TEST_F(GetCuda, WithNoGpuItFetches13OnceAndAddsTheLinks) {
  EXPECT_THAT(get(), testing::FieldsAre(0, (cache() / "cuda-13.0.2\n").string(), HasSubstr("fetching CUDA 13")));
  EXPECT_TRUE(fs::exists(cache() / "cuda/lib64/libcudart.so"));
  EXPECT_EQ(get().err, "");
  EXPECT_EQ(log(), kOneDownload);
}

TEST_F(GetCuda, TheVersionSuitsTheDriverAndTheOldestCard) {
  micromamba();
  for (const Words& machine : std::vector<Words>{{"580.65.06", "7.5", "cuda-13.0.2"},
                                                 {"575.57.08", "8.9", "cuda-12.9.1"},
                                                 {"590.44", "12.0", "cuda-13.0.2"},
                                                 {"580.65.06", "12.0 7.0", "cuda-12.9.1"},
                                                 {"Failed", "[N/A]", "cuda-13.0.2"},
                                                 {"525.60.13", "6.1", "cuda-12.9.1"}}) {
    gpu(machine[0], machine[1]);
    EXPECT_THAT(get(), testing::FieldsAre(0, testing::_, Not(HasSubstr("UNUSED"))));
    EXPECT_EQ(chosen(), machine[2]) << machine[0] << " " << machine[1];
  }
}

TEST_F(GetCuda, AGpuThatCannotBeServedIsReported) {
  gpu("550.54.14", "8.6");
  EXPECT_THAT(get().err, AllOf(HasSubstr("UNUSED: driver 550.54"), HasSubstr("install micromamba")));
  EXPECT_EQ(get({"12"}).status, 3);
  micromamba();
  gpu("470.256.02", "3.5");
  EXPECT_THAT(get().err, AllOf(HasSubstr("UNUSED: a card"), Not(HasSubstr("install micromamba"))));
  EXPECT_EQ(chosen(), "cuda-13.0.2");
  EXPECT_EQ(get({"11"}).status, 2);
}

TEST_F(GetCuda, AFailedDownloadLeavesNothing) {
  for (const char* mishap : {"exit 1", R"(rm "$root/bin/nvcc")", "kill -TERM $PPID"}) {
    pip(mishap);
    EXPECT_NE(get().status, 0) << mishap;
    EXPECT_TRUE(fs::is_empty(cache())) << mishap;
  }
}

TEST_F(GetCuda, AKilledDownloadIsNoToolkitAndIsClearedAway) {
  pip("kill -KILL $PPID");
  EXPECT_NE(get().status, 0);
  EXPECT_FALSE(fs::exists(cache() / "cuda"));
  pip("");
  EXPECT_EQ(get().status, 0);
  EXPECT_EQ(std::distance(fs::directory_iterator(cache()), {}), 2);
}

TEST_F(GetCuda, TwoAtOnceShareOneDownload) {
  pip(R"(for _ in {1..3000}; do [[ -e $HOME/go ]] || sleep 0.01; done)");
  Process first(command());
  ASSERT_TRUE(eventually([&] { return fs::exists(at("log")); }));
  Process second(command());
  EXPECT_TRUE(eventually([&] { return second.err().find("waiting") != std::string::npos; }));
  write_file(at("go"), "now");
  EXPECT_EQ(first.wait(), 0);
  EXPECT_EQ(second.wait(), 0);
  EXPECT_EQ(log(), kOneDownload);
}

/// A copy of ./run that lacks no package, and for which the system's toolkit would be in the test's folder.
class RunScript : public GetCuda {
 protected:
  void SetUp() override {
    GetCuda::SetUp();
    script("bin/c++", "while read -r _; do :; done");
    script("bin/ninja", "");
    script("bin/pkg-config", "");
    script("bin/dpkg-query", "echo installed");
    script("bin/cmake", R"(echo "cmake $*" >>"$HOME/log")");
    script("run", run_to_end({"sed", "s|/usr/local/cuda|$HOME/system|g", source_path("run").string()}).out);
    fs::create_directory_symlink(source_path("tools"), at("tools"));
  }

  [[nodiscard]] Ended build(const std::string& options = "") const {
    return run_to_end(alone() + Words{"KERNELSCOPE_CMAKE_ARGS=" + options, "./run", "build"}, folder());
  }

  void remember(const std::string& variables) const {
    fs::create_directories(at("build"));
    write_file(at("build/CMakeCache.txt"), variables);
  }
};

TEST_F(RunScript, FetchesBeforeItConfigures) {
  EXPECT_THAT(build(), testing::FieldsAre(0, "", testing::StartsWith("run: there is no nvcc")));
  EXPECT_THAT(log(), testing::StartsWith(std::string(kOneDownload) + "cmake -S"));
  EXPECT_EQ(build().err, "");
}

TEST_F(RunScript, FetchesNothingWithCudaOff) {
  for (const char* options : {"-DKERNELSCOPE_CUDA=OFF", "-DKERNELSCOPE_CUDA:BOOL=0", "-D KERNELSCOPE_CUDA=no"}) {
    EXPECT_EQ(build(options).status, 0);
  }
  remember("KERNELSCOPE_CUDA:BOOL=OFF\n");
  EXPECT_EQ(build().status, 0);
  EXPECT_FALSE(fs::exists(cache()));
  EXPECT_EQ(build("-DKERNELSCOPE_CUDA=ON").status, 0);
  EXPECT_TRUE(fs::exists(cache() / "cuda"));
}

TEST_F(RunScript, FetchesNothingWhereThereIsAnNvcc) {
  EXPECT_EQ(build("-DCMAKE_CUDA_COMPILER=" + at("nvcc").string()).status, 0);
  script("system/bin/nvcc", "");
  EXPECT_EQ(build().status, 0);
  EXPECT_FALSE(fs::exists(cache()));
}

TEST_F(RunScript, AnOldNvccDoesNotCount) {
  script("bin/nvcc", "echo 'Cuda compilation tools, release 11.5, V11.5.119'");
  script("system/bin/nvcc", "echo 'Cuda compilation tools, release 12.0, V12.0.140'");
  EXPECT_EQ(build().status, 0);
  EXPECT_FALSE(fs::exists(cache()));
  fs::remove_all(at("system"));
  EXPECT_THAT(build().err, HasSubstr("no nvcc of CUDA 12 or later, so fetching"));
  EXPECT_TRUE(fs::exists(cache() / "cuda"));
}

TEST_F(RunScript, BuildsWithoutCudaIfTheDownloadFails) {
  pip("exit 1");
  EXPECT_THAT(build(), testing::FieldsAre(0, "", HasSubstr("building without CUDA")));
  EXPECT_THAT(log(), HasSubstr("cmake --build"));
}

TEST_F(RunScript, StartsAfreshWhenAnotherVersionIsChosen) {
  ASSERT_EQ(get().status, 0);
  remember("CMAKE_CUDA_COMPILER:STRING=" + fs::canonical(cache() / "cuda/bin/nvcc").string() + "\n");
  EXPECT_EQ(build().err, "");
  micromamba();
  ASSERT_EQ(get({"12"}).status, 0);
  EXPECT_THAT(build().err, HasSubstr("afresh"));
}

TEST_F(RunScript, ABenchmarkAddsCubOnceWhereThereIsAnNvcc) {
  script("system/bin/nvcc", "");
  script("build/kernelscope", "");
  const auto adds_cub = [&](const std::string& flag, const std::string& options = "") {
    fs::remove(at("log"));
    EXPECT_EQ(run_to_end(alone() + Words{"KERNELSCOPE_CMAKE_ARGS=" + options, "./run", "sort", flag}, folder()).status,
              0);
    return log().find("-DKERNELSCOPE_CUB=ON") != std::string::npos;
  };
  EXPECT_TRUE(adds_cub("--benchmark"));
  remember("KERNELSCOPE_CUB:BOOL=OFF\n");
  EXPECT_TRUE(adds_cub("--benchmark"));
  EXPECT_FALSE(adds_cub("--autotest"));
  EXPECT_FALSE(adds_cub("--benchmark", "-DKERNELSCOPE_CUB=OFF"));
  EXPECT_FALSE(adds_cub("--benchmark", "-DKERNELSCOPE_CUDA=OFF"));
  remember("KERNELSCOPE_CUB:BOOL=ON\n");
  EXPECT_FALSE(adds_cub("--benchmark"));
}

/// What CMake chooses, on a machine whose system toolkit would be in the test's folder.
class CudaChoice : public GetCuda {
 protected:
  void SetUp() override {
    GetCuda::SetUp();
    ASSERT_EQ(run_to_end({"bash", "-c", R"sh(ln -s "$(type -P cmake)" bin)sh"}, folder()).status, 0);
    const std::string moved = "s|/usr/local/cuda|" + at("system").string() + "|g";
    write_file(at("choose.cmake"), "cmake_minimum_required(VERSION 3.25)\n" +
                                       run_to_end({"sed", moved, source_path("cmake/choose_cuda.cmake").string()}).out +
                                       R"(kernelscope_choose_nvcc(nvcc)
if(nvcc)
  kernelscope_choose_architectures("${nvcc}" architectures)
endif()
file(WRITE chosen "${nvcc} ${architectures}"))");
  }

  /// `compiling` is what it does when it is given a file.
  void nvcc(const std::string& toolkit, const std::string& release, const std::string& compiling = "") const {
    const std::map<std::string, std::string> known{{"11.5", "35 50 61 70 75 80 86 87"},
                                                   {"12.0", "50 61 70 75 80 86 87 89 90"},
                                                   {"12.9", "50 61 70 75 80 86 89 90 100 120"},
                                                   {"13.0", "75 80 86 89 90 100 110 103 120"}};
    script(toolkit + "/bin/nvcc", "case $1 in\n--version) echo 'Cuda compilation tools, release " + release + ", V" +
                                      release + ".1' ;;\n--list-gpu-arch) printf 'compute_%s\\n' " + known.at(release) +
                                      " ;;\n*) " + compiling + " ;;\nesac");
  }

  /// The path has the toolkits "first" and "second". Returns what CMake said, in one line.
  std::string expect_choice(const std::string& toolkit, const std::string& architectures,  // NOLINT(*-use-nodiscard)
                            const Words& variables = {}) const {
    const std::string path = "PATH=" + at("first/bin:").string() + at("second/bin:").string() + at("bin").string();
    const Ended ended = run_to_end(alone() + Words{path} + variables + Words{"cmake", "-P", "choose.cmake"}, folder());
    EXPECT_EQ(ended.status, 0) << ended.err;
    EXPECT_EQ(contents("chosen"), (toolkit.empty() ? "" : at(toolkit + "/bin/nvcc").string()) + " " + architectures);
    std::string said;
    std::istringstream words(ended.out + ended.err);
    for (std::string word; words >> word;) said += word + " ";
    return said;
  }
};

TEST_F(CudaChoice, TheFirstNvccBuildsForEachCard) {
  nvcc("first", "13.0");
  nvcc("second", "12.9");
  EXPECT_EQ(expect_choice("first", "90"), "");
  gpu("580.65.06", "8.6 12.0 8.6");
  EXPECT_EQ(expect_choice("first", "86;120"), "");
  gpu("Failed", "[N/A]");
  EXPECT_EQ(expect_choice("first", "90"), "");
}

TEST_F(CudaChoice, AnOldOrBrokenNvccIsPassedOver) {
  nvcc("first", "11.5");
  EXPECT_THAT(expect_choice("", ""), HasSubstr("first/bin/nvcc: it is CUDA 11.5"));
  nvcc("second", "12.0", "echo unsupported GNU version >&2; exit 1");
  EXPECT_THAT(expect_choice("", ""), HasSubstr("unsupported GNU version"));
  nvcc(".cache/kernelscope/cuda", "13.0");
  expect_choice(".cache/kernelscope/cuda", "90");
  nvcc("system", "13.0");
  expect_choice("system", "90");
  nvcc("second", "12.0");
  expect_choice("second", "90", {"CUDACXX=" + at("first/bin/nvcc").string()});
}

TEST_F(CudaChoice, ACardNewerThanNvccGetsPtx) {
  gpu("580.65.06", "12.0");
  nvcc("first", "12.0");
  EXPECT_THAT(expect_choice("first", "90-virtual"), AllOf(HasSubstr("sm_120"), HasSubstr("driver will compile")));
  nvcc("second", "13.0");
  EXPECT_THAT(expect_choice("second", "120"), HasSubstr("first/bin/nvcc: it does not know"));
}

TEST_F(CudaChoice, ACardOlderThanNvccStaysUnused) {
  nvcc("first", "13.0");
  gpu("580.65.06", "6.1 8.6");
  expect_choice("first", "86");
  gpu("580.65.06", "6.1");
  EXPECT_THAT(expect_choice("first", "90"), AllOf(HasSubstr("sm_61 card stays unused"), HasSubstr("get-cuda")));
  nvcc("second", "12.9");
  expect_choice("second", "61");
  gpu("580.65.06", "5.0");
  EXPECT_THAT(expect_choice("first", "90"), AllOf(HasSubstr("sm_50 card stays unused"), Not(HasSubstr("get-cuda"))));
}

TEST_F(CudaChoice, TheDriverMustRunTheToolkitUnlessTheUserNamesIt) {
  gpu("550.54.14", "8.6");
  nvcc("first", "13.0");
  EXPECT_THAT(expect_choice("first", "86"), HasSubstr("driver 550"));
  nvcc("second", "12.0");
  expect_choice("second", "86");
  expect_choice("first", "86", {"CUDA_PATH=" + at("first").string()});
  expect_choice("first", "86", {"CUDACXX=nvcc"});
}

class ToolkitLookup : public WithMocks {
 protected:
  void set(const std::string& name, const std::string& value) {
    const char* before = std::getenv(name.c_str());
    before_.try_emplace(name, before != nullptr ? std::optional<std::string>(before) : std::nullopt);
    setenv(name.c_str(), value.c_str(), 1);
  }

  void TearDown() override {
    for (const auto& [name, value] : before_) value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }

 private:
  std::map<std::string, std::optional<std::string>> before_;
};

TEST_F(ToolkitLookup, TheUsersChoiceComesFirstAndTheCacheLast) {
  set("CUDACXX", at("named/bin/nvcc"));
  set("CUDA_PATH", at("root"));
  set("PATH", at("path"));
  set("XDG_CACHE_HOME", at("cache"));
  std::vector<fs::path> places = nvcc_candidates();
  if (places.size() == 6) places.erase(places.begin() + 2);  // the one that built this program
  EXPECT_THAT(places, ElementsAre(at("named/bin/nvcc"), at("root/bin/nvcc"), at("path/nvcc"),
                                  fs::path("/usr/local/cuda/bin/nvcc"), at("cache/kernelscope/cuda/bin/nvcc")));
  script("root/bin/nvcc", "");
  EXPECT_EQ(find_nvcc(), at("root/bin/nvcc"));
  script("named/bin/nvcc", "");
  EXPECT_EQ(find_nvcc(), at("named/bin/nvcc"));
  EXPECT_EQ(library_candidates("libnvrtc.so.13").front(), fs::canonical(at("named")) / "lib64/libnvrtc.so.13");
  EXPECT_EQ(library_candidates("libnvrtc.so.12").back(), at("cache/kernelscope/cuda/lib/libnvrtc.so.12"));
}

TEST_F(ToolkitLookup, AnOptionalLibraryIsLoadedFromTheToolkitOrIsUnavailable) {
  set("CUDA_PATH", folder());
  EXPECT_THAT([] { load_toolkit_library("extra"); },
              testing::ThrowsMessage<Unavailable>(testing::StartsWith("the toolkit has no libextra.so.")));
  write_file(at("extra.cpp"), R"(extern "C" int answer() { return 42; })");
  ASSERT_EQ(run_to_end({"c++", "-shared", "extra.cpp", "-o", "extra.so"}, folder()).status, 0);
  fs::create_directory(at("lib"));
  // The version is that of the build's CUDA, and 0 in a build with none.
  for (const std::string major : {"0", "12", "13"}) fs::create_symlink(at("extra.so"), at("lib/libextra.so." + major));
  EXPECT_EQ(load_toolkit_library("extra").find<int()>("answer")(), 42);
}

TEST_F(ToolkitLookup, ARelativeCacheIsIgnored) {
  set("HOME", folder());
  set("XDG_CACHE_HOME", "relative");
  EXPECT_EQ(cache_folder(), at(".cache/kernelscope"));
}

TEST_F(ToolkitLookup, NvrtcComesWithItsBuiltInsOrWithAdvice) {
  set("XDG_CACHE_HOME", folder());
  EXPECT_THAT([] { open_nvrtc(99); }, testing::ThrowsMessage<Unavailable>(HasSubstr("get-cuda")));
  fs::create_directories(at("kernelscope/cuda/lib"));
  for (const std::string name : {"libnvrtc.so.99", "libnvrtc-builtins.so.99.1"}) {
    ASSERT_EQ(run_to_end({"c++", "-shared", "-x", "c++", "/dev/null", "-Wl,-soname," + name, "-o", name},
                         at("kernelscope/cuda/lib"))
                  .status,
              0);
  }
  open_nvrtc(99);
  EXPECT_NO_THROW(SharedLibrary("libnvrtc-builtins.so.99.1"));
}

}  // namespace
}  // namespace kernelscope
