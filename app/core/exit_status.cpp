#include "app/core/exit_status.h"

#include <cstdio>
#include <new>
#include <system_error>

#include "app/core/console.h"
#include "app/os/signals.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

ExitStatus run_reporting_errors(const std::function<ExitStatus()>& command) {
  handle_signals();
  try {
    const ExitStatus status = command();
    flush_output();
    return status;
  } catch (const InputError& error) {
    say(error.what());
    return kBadInput;
  } catch (const Unavailable& error) {
    say(error.what());
    return kUnavailable;
  } catch (const std::bad_alloc&) {
    say("too little memory on the host; try smaller sizes");
    return kUnavailable;
  } catch (const std::system_error& error) {
    say(std::ferror(stdout) != 0 ? "cannot write to standard output: " + error.code().message() : error.what());
    return kFailed;
  } catch (const std::exception& error) {
    say(error.what());
    return kFailed;
  }
}

}  // namespace kernelscope
