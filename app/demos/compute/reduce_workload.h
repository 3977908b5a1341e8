#pragma once

#include "app/core/workload.h"
#include "app/demos/compute/reduce_input.h"

namespace kernelscope::reduce {

std::unique_ptr<Workload> make_workload(Device device, Op op, const std::shared_ptr<const Input>& input);

}  // namespace kernelscope::reduce
