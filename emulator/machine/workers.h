// The pool of host threads that run blocks. The emulator does not use OpenMP for this, because the user's program may
// be using it.
#pragma once

#include <functional>

namespace kernelscope::emulator {

int host_cores();

/// Runs `work`, which must not throw, on the calling thread and on as many as `helpers` others. A helper that wakes
/// after the caller has finished does not take part, so a short launch never waits for one.
void share_work(int helpers, const std::function<void()>& work);

}  // namespace kernelscope::emulator
