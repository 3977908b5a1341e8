#include <cstdlib>
#include <span>

#include "app/modes/modes.h"

namespace {

/// By default an OpenMP thread that has finished its share spins for milliseconds, and on a busy machine that takes the
/// core from the very thread that it waits for. A few microseconds are enough to catch a loop that follows at once.
/// libgomp reads its settings before main(), so it is linked statically, and this runs earlier still.
__attribute__((constructor(101))) void let_idle_threads_sleep() {
  if (std::getenv("OMP_WAIT_POLICY") == nullptr) setenv("GOMP_SPINCOUNT", "1000", 0);
}

}  // namespace

int main(int argc, char** argv) { return kernelscope::run_program(std::span(argv, argc).subspan(1)); }
