// Recompiles a program whenever its source changes.
#pragma once

#include <future>

#include "app/core/live_source.h"
#include "app/live/inspector.h"
#include "app/os/scratch.h"
#include "app/os/signals.h"
#include "app/os/source_watch.h"

namespace kernelscope::live {

/// Where the source comes from: the path of a file, or the index of a built-in example.
using Origin = std::variant<std::filesystem::path, std::size_t>;

class Builder {
 public:
  /// `inspector` is given each source after its compilation, even if that has failed.
  Builder(Device device, KernelOptions options, Inspector& inspector)
      : device_(device), options_(std::move(options)), inspector_(&inspector) {}

  struct Built {
    std::unique_ptr<Program> program;
    Source source;
  };

  /// Returns a new program if `origin` is different or has been saved again, and it compiles.
  std::optional<Built> refresh(const Origin& origin, LiveSource::CompileMode mode);

  [[nodiscard]] bool is_compiling() const { return compiling_.valid(); }
  /// Why the last try failed; empty if it did not.
  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  void start(const Origin& origin, LiveSource::CompileMode mode);
  Built finish();
  void fail(const std::string& summary, std::string log);

  Device device_;
  KernelOptions options_;
  Inspector* inspector_;
  std::optional<Origin> origin_;
  SourceWatch watch_;
  Source source_;
  ScratchFolder header_cache_;
  AtStop remove_cache_{[this] { header_cache_.remove(); }};
  std::future<Binary> compiling_;
  std::string error_;
};

}  // namespace kernelscope::live
