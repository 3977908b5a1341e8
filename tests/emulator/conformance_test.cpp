// Compares each form of each instruction with a real GPU: directly where there is one, and everywhere with what one
// gave. KERNELSCOPE_UPDATE_GOLDEN=1 records that anew.
#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "emulator/instructions/lanewise.h"
#include "tests/emulator/real_gpu.h"
#include "tests/support/devices.h"
#include "tests/support/program.h"

namespace kernelscope::emulator {
namespace {

const char* const kRecord = "tests/emulator/gpu_results.txt";
/// An approximate form has no one right answer to hash, so its record is the results of every so many threads.
constexpr std::size_t kThreadsApart = 19;

std::string record_of(const Form& form, const FormKernel& kernel, std::span<const Word> results) {
  if (form.error.is_exact()) return fmt::format("{:x}", digest_of(kernel, results));
  std::string words;
  for (std::size_t i = 0; i < results.size(); i += kThreadsApart)
    words += fmt::format("{}{:x}", i == 0 ? "" : " ", results[i]);
  return words;
}

TEST(Instructions, GiveWhatThisGpuGives) {
  SKIP_WITHOUT_GPU();
  if (cuda_inventory().gpus[0].major != kFormArchitecture / 10) GTEST_SKIP() << "the forms are compiled for sm_90";
  std::string record;
  for (const Form& form : all_forms()) {
    const FormKernel kernel(form);
    const std::vector<Word> expected = results_on_gpu(kernel);
    EXPECT_EQ(differences(form, kernel, results_on_emulator(kernel), expected), "");
    record += fmt::format("{}\t{}\n", form.text, record_of(form, kernel, expected));
  }
  if (std::getenv("KERNELSCOPE_UPDATE_GOLDEN") != nullptr) write_file(source_path(kRecord), record);
}

class OnEachVectorUnit : public testing::TestWithParam<VectorUnit> {
 protected:
  void SetUp() override {
    if (GetParam() > best_) GTEST_SKIP() << "this processor lacks those vector instructions";
    vector_unit() = GetParam();
  }
  void TearDown() override { vector_unit() = best_; }

 private:
  VectorUnit best_ = vector_unit();
};

void expect_as_recorded(const Form& form, const std::string& record) {
  const FormKernel kernel(form);
  const std::vector<Word> results = results_on_emulator(kernel);
  if (form.error.is_exact()) {
    EXPECT_EQ(record_of(form, kernel, results), record) << form.text;
    return;
  }
  std::istringstream words(record);
  for (std::size_t i = 0; i < results.size(); i += kThreadsApart) {
    Word expected = 0;
    ASSERT_TRUE(words >> std::hex >> expected) << form.text;
    EXPECT_TRUE(agree(results[i], expected, kernel.result_types[0], form.error)) << fmt::format(
        "{}: {:x} gives {:x}, and gave {:x} on the GPU", form.text, kernel.sources[i], results[i], expected);
  }
}

TEST_P(OnEachVectorUnit, InstructionsGiveWhatAnH100Gave) {
  std::map<std::string, std::string> records;
  std::ifstream file(source_path(kRecord));
  for (std::string text; std::getline(file, text, '\t');) std::getline(file, records[text]);
  for (const Form& form : all_forms()) {
    ASSERT_TRUE(records.contains(form.text)) << "record this on a GPU: " << form.text;
    expect_as_recorded(form, records.at(form.text));
  }
}

constexpr std::array kUnitNames{"Portable", "Avx2", "Avx512"};
INSTANTIATE_TEST_SUITE_P(, OnEachVectorUnit,
                         testing::Values(VectorUnit::kPortable, VectorUnit::kAvx2, VectorUnit::kAvx512),
                         [](const auto& test) { return kUnitNames.at(test.index); });

TEST(Instructions, TheComparisonNoticesAWrongBitAndTooLargeAnError) {
  EXPECT_FALSE(agree(0x3F800001, 0x3F800000, kF32, {}));
  EXPECT_FALSE(agree(0x7FC00000, 0x7FFFFFFF, kF32, {}));
  EXPECT_TRUE(agree(0x3F800002, 0x3F800000, kF32, {.relative = 0x1p-22}));
  EXPECT_FALSE(agree(0x3F800003, 0x3F800000, kF32, {.relative = 0x1p-22}));
  EXPECT_FALSE(agree(0x7FFFFFFF, 0x3F800000, kF32, {.relative = 1}));
  EXPECT_FALSE(agree(0x7F800000, 0x7F7FFFFF, kF32, {.relative = 1}));
}

}  // namespace
}  // namespace kernelscope::emulator
