// The host's threads that run blocks. They are the emulator's own, because a user's program may have its own OpenMP.
#pragma once

#include <functional>

namespace kernelscope::emulator {

int host_cores();

/// Runs `work`, which must not throw, on the calling thread and on as many as `helpers` others. A helper that wakes
/// after the caller has finished does not take part, so a short launch never waits for one.
void share_work(int helpers, const std::function<void()>& work);

}  // namespace kernelscope::emulator
