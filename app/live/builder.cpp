#include "app/live/builder.h"

#include <iostream>

#include "app/core/console.h"

namespace kernelscope::live {

using enum LiveSource::CompileMode;

void Builder::start(const Origin& origin, LiveSource::CompileMode mode) {
  origin_ = origin;
  const auto* file = std::get_if<std::filesystem::path>(&origin);
  watch_ = file != nullptr ? SourceWatch(*file) : SourceWatch();
  source_ = file != nullptr ? read_source(*file) : example_source(std::get<std::size_t>(origin));
  compiling_ = std::async(std::launch::async, compile, device_, source_, options_,
                          mode == kHeadless ? std::filesystem::path() : header_cache_.path());
}

Builder::Built Builder::finish() {
  const auto binary = std::make_shared<const Binary>(compiling_.get());
  std::cerr << binary->warnings;
  auto program = std::make_unique<Program>(device_, *binary);
  inspector_->show(source_, binary->warnings, binary);
  error_.clear();
  return {std::move(program), source_};
}

void Builder::fail(const std::string& summary, std::string log) {
  say(summary);
  inspector_->show(source_, log, nullptr);
  // The window is too narrow to repeat the folder on every line.
  const std::string folder = (source_.path.parent_path() / "").string();
  for (std::size_t at = 0; folder.size() > 1 && (at = log.find(folder, at)) != std::string::npos;)
    log.erase(at, folder.size());
  error_ = std::move(log);
}

std::optional<Builder::Built> Builder::refresh(const Origin& origin, LiveSource::CompileMode mode) {
  try {
    // A headless run keeps to the source that it began with.
    if (!is_compiling() && (origin != origin_ || (mode == kBackground && watch_.has_changed()))) start(origin, mode);
    if (!is_compiling()) return std::nullopt;
    if (mode == kBackground && compiling_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
      return std::nullopt;
    return finish();
  } catch (const CompileError& error) {
    std::cerr << error.log << '\n';
    if (mode == kHeadless) throw;
    fail(error.what(), error.log);
  } catch (const InputError& error) {
    if (mode == kHeadless) throw;
    fail(error.what(), error.what());
  } catch (const CaughtFault& error) {
    if (mode == kHeadless) throw;
    fail(error.what(), error.what());
  } catch (const Unavailable& error) {
    if (mode != kBackground) throw;
    fail(error.what(), error.what());
  }
  return std::nullopt;
}

}  // namespace kernelscope::live
