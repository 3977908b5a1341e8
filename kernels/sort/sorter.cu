#include "kernels/sort/sorter.h"

#include "kernels/runtime/for_each.h"

namespace kernelscope::sort {
namespace {

/// The simple kernel: one thread per output element, which finds its input by a binary search in global memory.
template <typename Key>
struct FillPlace {
  Pass<Key> pass;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int place = pass.first + static_cast<int>(index);
    const Runs runs = pass.runs_at(place);
    const int taken = split_merge(pass.from, runs, place - runs.first);
    const int left = runs.first + taken;
    const int right = runs.middle + (place - left);
    const bool takes_right = left == runs.middle || (right < runs.end && pass.from[right].key < pass.from[left].key);
    pass.to[place] = pass.from[takes_right ? right : left];
  }
};

}  // namespace

template <typename Key>
Sorter<Key>::Sorter(Device device, int count, Method method)
    : buffers_{Buffer<Pair<Key>>(device, count), Buffer<Pair<Key>>(device, count)}, count_(count) {
  if (method == Method::kRadix) radix_.emplace(device, count);
}

template <typename Key>
void Sorter<Key>::start(Kernel kernel, const Pair<Key>* input) {
  kernel_ = kernel;
  input_ = input;
  passes_done_ = moved_ = 0;
  passes_ = radix_ ? radix_->start(kernel, input) : 0;
  while (run_after(passes_) < count_) ++passes_;
}

template <typename Key>
int Sorter<Key>::run_after(int passes) const {
  if (radix_) return kMaxPairs;
  return kernel_ == Kernel::kSimple || passes == 0 ? 1 << passes : kTile<Key> << (passes - 1);
}

template <typename Key>
int Sorter<Key>::bits_after(int passes) const {
  return radix_ && passes < passes_ ? radix_->bits_after(passes) : kDigitsInKey<Key> * kDigitBits;
}

template <typename Key>
std::span<const Pair<Key>> Sorter<Key>::pairs() const {
  return {passes_done_ == 0 ? input_ : buffers_.at((passes_done_ - 1) % 2).data(), static_cast<std::size_t>(count_)};
}

template <typename Key>
std::vector<Pair<Key>> Sorter<Key>::download() const {
  std::vector<Pair<Key>> copy(count_);
  copy_bytes(buffers_[0].device(), copy.data(), pairs().data(), pairs().size_bytes());
  return copy;
}

template <typename Key>
void Sorter<Key>::merge(Pair<Key>* to, int end) {
  const Device device = buffers_[0].device();
  const Pass<Key> pass{pairs().data(), to, count_, run_after(passes_done_), moved_, end};
  if (kernel_ == Kernel::kSimple) {
    for_each(device, "sort", end - moved_, FillPlace<Key>{pass});
  } else if (!device.is_gpu()) {
    merge_on_cpu(pass);
  } else if constexpr (kBuiltWithCuda) {
    merge_tuned(pass, passes_done_ % 2 == 1);
  }
}

template <typename Key>
int Sorter<Key>::advance(int pairs) {
  Pair<Key>* to = buffers_.at(passes_done_ % 2).data();
  const int first = moved_;
  const int end =
      std::min(first + round_up(std::clamp(pairs, 1, count_), radix_ ? kRadixTile<Key> : kTile<Key>), count_);
  radix_ ? radix_->launch(passes_done_, this->pairs().data(), to, first, end) : merge(to, end);
  moved_ = end % count_;
  passes_done_ += end / count_;
  return end - first;
}

template <typename Key>
void Sorter<Key>::finish() {
  while (!is_done()) advance(count_);
}

template <typename Key>
void Sorter<Key>::poison() {
  for (Buffer<Pair<Key>>& buffer : buffers_) buffer.fill_with_byte(0xFF);
}

template class Sorter<std::uint32_t>;
template class Sorter<std::uint64_t>;

}  // namespace kernelscope::sort
