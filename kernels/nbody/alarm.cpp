#include "kernels/nbody/alarm.h"

#include <string>

#include "kernels/runtime/errors.h"

namespace kernelscope::nbody {

void throw_if_raised(const Alarm& alarm, const char* precision) {
  const auto name_of = [](unsigned long long word) { return std::to_string((word % (1U << Alarm::kBodyBits)) + 1); };
  if (alarm.contact != Alarm::kQuiet) {
    throw InputError(std::string("bodies ").append(name_of(alarm.contact >> Alarm::kBodyBits)) + " and " +
                     name_of(alarm.contact) + " are at the same place in " + precision +
                     ", where with no softening the force between them is infinite");
  }
  if (alarm.non_finite == Alarm::kQuiet) return;
  const unsigned long long half_steps = alarm.non_finite >> Alarm::kBodyBits;
  throw std::runtime_error(std::string(half_steps % 2 == 0 ? "the position" : "the velocity") + " of body " +
                           name_of(alarm.non_finite) + " is not finite in " + precision + " at step " +
                           std::to_string((half_steps / 2) + 1) + "; try a shorter step or more softening");
}

}  // namespace kernelscope::nbody
