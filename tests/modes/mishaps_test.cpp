// The machine fails under a run. Each time there is a clear message, the right status, and the earlier file whole.
#include <csignal>

#include "kernels/runtime/architectures.h"
#include "kernels/runtime/portable.h"
#include "tests/support/desktop.h"

#define SKIP_WITHOUT_CUDA() \
  if (!kBuiltWithCuda) GTEST_SKIP() << "needs a build with nvcc"

namespace kernelscope {
namespace {

using testing::HasSubstr;

class Mishaps : public WithProgram {
 protected:
  void expect_failure(const Words& command, int status, const std::string& message) const {
    SCOPED_TRACE(testing::PrintToString(command));
    write_file(at("out.npy"), "earlier");
    const Ended ended = run_to_end(command, folder());
    EXPECT_EQ(ended.status, status);
    EXPECT_THAT(ended.err, HasSubstr(message));
    EXPECT_EQ(contents("out.npy"), "earlier");
    EXPECT_EQ(entry_count(), 1);
  }

  static Words with_fault(const std::string& fault) { return {"FAULT=" + fault, KERNELSCOPE_WITH_FAULTS}; }

  const Words on_cpu{"sine", "--device=cpu", "--output=out.npy"};
  const Words on_gpu{"sine", "--device=cuda", "--output=out.npy"};
};

TEST_F(Mishaps, OutOfDeviceMemory) {
  SKIP_WITHOUT_CUDA();
  expect_failure(with_fault("cudaMalloc 2") + on_gpu, 3,
                 "too little memory: the GPU has no room for an array of 1 MiB");
  expect_failure(with_fault("") + Words{"lyapunov", "--resolution=1024", "--output=out.npy"}, 3,
                 "lyapunov with these settings needs 4.0 GiB more on Pretended GPU, where 1.0 GiB is free");
  expect_failure(with_fault("cudaMallocHost 2") + on_gpu + Words{"--interop=off", "--json"}, 3, "the host has no room");
}

TEST_F(Mishaps, ACardOlderThanTheBuildLeavesTheCpu) {
  SKIP_WITHOUT_CUDA();
  if (oldest_architecture() == 0) GTEST_SKIP() << "this build does not know its architectures";
  const std::string why = "Pretended GPU is an sm_35 card, and this build is for sm_";
  expect_failure(with_fault("architecture 35") + on_gpu, 3, why);
  const Json report = Json::parse(run_to_end(with_fault("architecture 35") + Words{"--info", "--json"}).out);
  EXPECT_EQ(report.at("route"), "cpu");
  EXPECT_THAT(report.value("why", ""), HasSubstr(why));
  EXPECT_EQ(run_to_end(with_fault("architecture 35") + Words{"sine", "--autotest"}, folder()).status, 0);
}

TEST_F(Mishaps, OutOfHostMemory) {
  const Words limited{"prlimit", "--data=300000000", KERNELSCOPE_PROGRAM, "--device=cpu", "--output=out.npy"};
  expect_failure(limited + Words{"sort", "--count=100000000"}, 3,
                 "sort with these settings needs 3.3 GiB more on the host");
  expect_failure(limited + Words{"raytracer", "--size=16000x16000"}, 3, "too little memory: an array needs");
  // The volume fits, and its copy for the file does not.
  expect_failure(limited + Words{"lyapunov", "--resolution=350", "--iterations=1", "--settle=0"}, 3,
                 "too little memory on the host");
}

TEST_F(Mishaps, FailedRegistration) {
  SKIP_WITHOUT_CUDA();
  const auto route_with = [&](const std::string& fault) {
    const Ended ended = run_to_end(with_fault(fault) + Words{"sine", "--json"}, folder());
    return Json::parse(ended.out).value("route", "") + ended.err;
  };
  EXPECT_EQ(route_with(""), "interop");
  for (const std::string status : {"304", "999", "101"}) {
    const std::string fault = "cudaGraphicsGLRegisterBuffer " + status;
    EXPECT_THAT(route_with(fault),
                testing::StartsWith("copykernelscope: frames are copied through the host: Pretended GPU cannot map"));
    expect_failure(with_fault(fault) + on_gpu + Words{"--interop=on"}, 3, "no interop");
  }
  expect_failure(with_fault("cudaGraphicsGLRegisterBuffer 999 2") + on_gpu + Words{"--interop=on"}, 1,
                 "cudaGraphicsGLRegisterBuffer");
}

TEST_F(Mishaps, ALostOrBusyDevice) {
  SKIP_WITHOUT_CUDA();
  expect_failure(with_fault("cudaDeviceSynchronize 700 3") + on_gpu + Words{"--frames=5", "--interop=on"}, 1,
                 "an illegal memory access");
  expect_failure(with_fault("cudaSetDevice 46") + on_gpu, 3, "busy or unavailable");
}

TEST_F(Mishaps, TheBenchmarkNoticesAGpuThatComputesNothing) {
  SKIP_WITHOUT_CUDA();
  expect_failure(with_fault("") + Words{"sine", "--benchmark"}, 1, "Pretended GPU multiplies and adds wrongly");
}

TEST_F(Mishaps, AFullDisk) {
  expect_failure(with_fault("fsync " + std::to_string(ENOSPC)) + on_cpu, 1,
                 "\"out.npy\": cannot write: No space left on device");
  expect_failure(Words{"prlimit", "--fsize=100000", KERNELSCOPE_PROGRAM} + on_cpu, 1,
                 "\"out.npy\": cannot write: File too large");
  expect_failure({"sh", "-c", "\"$0\" --list >/dev/full", KERNELSCOPE_PROGRAM}, 1,
                 "cannot write to standard output: No space left");
}

TEST_F(Mishaps, AClosedPipe) {
  // The first prints less than a buffer holds, and the second more.
  for (const char* flags : {"--list", "--list --json", "sine --autotest --device=cpu"}) {
    expect_failure({"bash", "-c", "exec 3> >(true); wait $!; \"$0\" $1 >&3", KERNELSCOPE_PROGRAM, flags}, 1,
                   "cannot write to standard output: Broken pipe");
  }
}

TEST_F(Mishaps, CtrlCInTheMiddleOfAWrite) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    expect_failure(Words{"env", "--default-signal"} + with_fault("fsync " + std::to_string(-signal)) + on_cpu,
                   128 + signal, "interrupted");
  }
}

TEST_F(Mishaps, TwoInstancesCompileAndWriteTheSameFileAtOnce) {
  const Words arguments{"live", "--example=gradient", "--size=640x480"};
  succeed(arguments + Words{"--output=alone.npy"});
  Process first(Words{KERNELSCOPE_PROGRAM, "--output=out.npy"} + arguments, folder());
  Process second(Words{KERNELSCOPE_PROGRAM, "--output=out.npy"} + arguments, folder());
  EXPECT_EQ(first.wait(), 0) << first.err();
  EXPECT_EQ(second.wait(), 0) << second.err();
  EXPECT_TRUE(contents("out.npy") == contents("alone.npy"));
  EXPECT_EQ(entry_count(), 2);
}

using WindowMishaps = WithWindow;

TEST_F(WindowMishaps, TheCpuTakesOverFromALostDevice) {
  SKIP_WITHOUT_CUDA();
  open({"sine", "--frequency=7"}, {"FAULT=cudaDeviceSynchronize 700 5", KERNELSCOPE_WITH_FAULTS});
  EXPECT_TRUE(says("The CPU has taken over"));
  press("g");
  EXPECT_TRUE(says("illegal memory access"));
  press("v");
  EXPECT_TRUE(says("Verified in"));
  EXPECT_THAT(command_line(), HasSubstr("--frequency=7"));
  EXPECT_EQ(quit(), 0);
}

TEST_F(WindowMishaps, TwoWindowsRunAtOnce) {
  Process other(on_display({KERNELSCOPE_PROGRAM, "sine", "--size=200x200", "--frames=100"}), folder());
  EXPECT_EQ(run_to_end(on_display({KERNELSCOPE_PROGRAM, "nbody", "--size=200x200", "--frames=20"}), folder()).status,
            0);
  EXPECT_EQ(other.wait(), 0);
}

TEST(Soak, RandomUseBreaksNothing) {
  const VirtualDisplay display;
  const Ended ended = run_to_end({display.variable(), KERNELSCOPE_SOAK, "200", "2"});
  EXPECT_EQ(ended.status, 0) << ended.out << ended.err;
  EXPECT_THAT(ended.out, testing::ContainsRegex(" [1-9][0-9]* refusals; .* [1-9][0-9]* ends of sliders"));
}

}  // namespace
}  // namespace kernelscope
