#include <gmock/gmock.h>

#include <random>

#include "kernels/sort/sorter.h"
#include "tests/support/devices.h"

namespace kernelscope::sort {
namespace {

using Key = std::uint64_t;

class RadixSort : public OnEachDevice {};
ON_EACH_DEVICE(RadixSort);

TEST_P(RadixSort, SkipsTheBytesThatAgreeAndOneSorterServesAfterASortWasGivenUp) {
  constexpr int kCount = (5 * kRadixTile<Key>)+7;
  std::mt19937_64 random(1);
  Sorter<Key> sorter(device(), kCount, Method::kRadix);
  for (const auto& [varying, passes] :
       {std::pair<Key, int>(0x0100'0000'00FF'0003, 3), {0, 0}, {~Key{0}, 8}, {0x8000, 1}}) {
    std::vector<Pair<Key>> pairs(kCount);
    for (Key index = 0; Pair<Key> & pair : pairs) pair = {(random() & varying) | ~varying, index++};
    const Buffer<Pair<Key>> input(device(), pairs);
    std::ranges::stable_sort(pairs, {}, &Pair<Key>::key);
    for (const Kernel kernel : {Kernel::kTuned, Kernel::kTuned, Kernel::kSimple}) {
      sorter.start(kernel, input.data());
      EXPECT_EQ(sorter.passes(), kernel == Kernel::kTuned ? passes : 8);
      while (!sorter.is_done()) sorter.advance(2 * kRadixTile<Key>);
      EXPECT_TRUE(std::ranges::equal(sorter.download(), pairs, {}, &Pair<Key>::value, &Pair<Key>::value)) << varying;
      sorter.start(kernel, input.data());
      if (!sorter.is_done()) sorter.advance(1);
    }
  }
}

}  // namespace
}  // namespace kernelscope::sort
