#include "app/io/image/tiff_file.h"

#include <fmt/format.h>

#include <array>
#include <cstdarg>
#include <cstdio>

#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

TiffFile& file_of(thandle_t handle) { return *static_cast<TiffFile*>(handle); }

}  // namespace

TiffFile::TiffFile(std::string_view bytes) : bytes_(bytes) { open("r"); }
TiffFile::TiffFile() { open("w"); }

void TiffFile::open(const char* mode) {
  const auto read = [](thandle_t handle, void* to, tmsize_t count) -> tmsize_t {
    TiffFile& file = file_of(handle);
    const std::size_t copied =
        file.bytes_.copy(static_cast<char*>(to), count, std::min(file.position_, file.bytes_.size()));
    file.position_ += copied;
    return static_cast<tmsize_t>(copied);
  };
  const auto write = [](thandle_t handle, void* from, tmsize_t count) -> tmsize_t {
    TiffFile& file = file_of(handle);
    file.written_.resize(std::max(file.written_.size(), file.position_));
    file.bytes_ = file.written_.replace(file.position_, count, static_cast<const char*>(from), count);
    file.position_ += count;
    return count;
  };
  const auto seek = [](thandle_t handle, toff_t offset, int from) -> toff_t {
    TiffFile& file = file_of(handle);
    if (from != SEEK_SET) offset += from == SEEK_END ? file.bytes_.size() : file.position_;
    return file.position_ = offset;
  };
  const auto size = [](thandle_t handle) -> toff_t { return file_of(handle).bytes_.size(); };
  const auto keep_error = [](TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format, va_list values) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    if (file_of(handle).error_.empty()) file_of(handle).error_ = text.data();
    return 1;
  };
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 &TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, this);
  // Its warnings are about tags that it does not know.
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
  tiff_.reset(TIFFClientOpenExt(
      "the file", mode, this, read, write, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr, options.get()));
  require(tiff_ != nullptr);
}

void TiffFile::require(bool succeeded) const {
  if (succeeded) return;
  throw InputError(fmt::format("the TIFF is truncated, damaged or of an unsupported kind{}{}",
                               error_.empty() ? "" : ": ", error_.substr(0, error_.find('\n'))));
}

std::string TiffFile::take_bytes() {
  require(TIFFFlush(get()) != 0);
  tiff_.reset();
  return std::move(written_);
}

}  // namespace kernelscope
