// How fast a device can go at all, and how near a case comes to that.
#pragma once

#include <optional>

#include "app/core/workload.h"

namespace kernelscope {

/// Peak rates per second. The multiply-adds are 0 on the CPU, because a Demand counts only GPU instructions.
struct Ceilings {
  double copied_bytes = 0;  // read plus written
  double fp32_multiply_adds = 0;
  double fp64_multiply_adds = 0;
};

/// Throws if the device copies or counts wrongly.
Ceilings measure_ceilings(Device device);

struct Utilization {
  double fraction = 0;
  const char* of = "";  // "copy", "fp32" or "fp64"
};

/// Returns the fraction of peak bandwidth or of peak arithmetic that the work reaches, whichever is higher. Returns
/// nothing for an empty demand.
std::optional<Utilization> utilization_of(const Demand& demand, double milliseconds, const Ceilings& ceilings);

}  // namespace kernelscope
