#include "emulator/instructions/lanewise.h"

namespace kernelscope::emulator {

VectorUnit& vector_unit() {
  static VectorUnit unit = [] {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
      return VectorUnit::kAvx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
      return VectorUnit::kAvx2;
#endif
    return VectorUnit::kPortable;
  }();
  return unit;
}

const Op* combine_predicates(Warp& warp, const Op& op, Mask lanes) {
  const Mask a = warp.predicate(op.r[1]);
  const Mask b = warp.predicate(op.r[2]);
  const auto row = [&](unsigned bit) { return -static_cast<Mask>((op.value >> bit) & 1U); };
  warp.set_predicate(op.r[0], lanes, (row(0) & ~a & ~b) | (row(1) & a & ~b) | (row(2) & ~a & b) | (row(3) & a & b));
  return &op + 1;
}

}  // namespace kernelscope::emulator
