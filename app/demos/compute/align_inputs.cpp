#include "app/demos/compute/align_inputs.h"

#include "kernels/runtime/random.h"

namespace kernelscope::align {

std::vector<Base> random_bases(std::size_t length, std::uint64_t seed) {
  Random random(seed);
  std::vector<Base> bases(length);
  for (Base& base : bases) base = static_cast<Base>(random.below(4));
  return bases;
}

std::vector<Base> relative_of(Bases bases, std::uint64_t seed) {
  Random random(seed, 1);
  std::vector<Base> relative;
  const auto place = [&](double fraction) {
    return static_cast<std::size_t>(fraction * static_cast<double>(bases.size()));
  };
  const auto invent = [&](std::size_t count) {
    for (; count > 0; --count) relative.push_back(static_cast<Base>(random.below(4)));
  };
  const auto copy = [&](double from, double to) {
    for (std::size_t i = place(from); i < place(to); ++i) {
      const double luck = random.uniform();
      if (luck < 0.004) invent(1 + random.below(6));
      if (luck > 0.996) i += random.below(6);
      luck > 0.5 && luck < 0.56 ? invent(1) : relative.push_back(bases[std::min(i, bases.size() - 1)]);
    }
  };
  copy(0.62, 0.72);
  copy(0.06, 0.34);
  invent(place(0.035));
  copy(0.34, 0.58);
  copy(0.63, 0.9);
  copy(0.2, 0.28);
  relative.resize(bases.size(), kUnknown);
  return relative;
}

}  // namespace kernelscope::align
