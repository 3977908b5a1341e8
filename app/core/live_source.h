// The only interface between the host application and app/live. It represents a source file that the user edits while
// its kernels run. A Runner compiles and supervises it, and a Session holds and saves it. Every other demo gets this
// base class, which has nothing to compile, so the host need not ask which kind it has.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "app/core/inspection.h"
#include "app/core/parameters.h"
#include "app/core/setup.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

/// A fault that the emulator or the guard has caught. The message names the line, and the process can carry on.
class CaughtFault : public DeviceLost {
 public:
  using DeviceLost::DeviceLost;
};

class LiveSource {
 public:
  enum class CompileMode : std::uint8_t {
    kHeadless,    // waits for the compiler, and throws its errors
    kOpening,     // waits; an error in the source becomes the problem()
    kBackground,  // never waits; any error becomes the problem()
  };
  enum class Change : std::uint8_t { kNone, kEdited, kReplaced };

  LiveSource() = default;
  virtual ~LiveSource() = default;
  LiveSource(const LiveSource&) = delete;
  LiveSource& operator=(const LiveSource&) = delete;

  /// This is called once, before any other method.
  virtual void configure(Device /*device*/, const KernelOptions& /*options*/) {}
  /// Compiles the source if it has changed. After a change, the parameters are the old ones until
  /// declare_source_parameters().
  virtual Change refresh(CompileMode /*mode*/) { return Change::kNone; }
  /// Adds the source's own parameters. Those that it added before must have been removed.
  virtual void declare_source_parameters(Parameters& /*parameters*/) {}
  /// Runs the host's whole step and waits for it, collecting what the kernels print. A fault is a DeviceLost.
  virtual void supervise(const std::function<void()>& step) { step(); }
  /// Launches nothing until the next save or restart, and gives `why` as the problem().
  virtual void hold(const std::string& /*why*/) {}

  /// Whether the emulator is still running a frame, in which case there is no complete result to verify.
  [[nodiscard]] virtual bool is_busy() const { return false; }
  /// Explains why the picture does not come from the saved source file. It is empty if the picture does.
  [[nodiscard]] virtual std::string problem() const { return {}; }
  [[nodiscard]] virtual std::string source_text() const { throw InputError("only live has a source to save"); }
  /// The source as it was last saved, with what the compiler and the checks have found. It is a new object after each
  /// change, and null until the source has been read.
  [[nodiscard]] virtual std::shared_ptr<const Inspection> inspection() const { return nullptr; }
};

}  // namespace kernelscope
