// A TIFF in memory, open in libtiff.
#pragma once

#include <tiffio.h>

#include <memory>
#include <string>
#include <string_view>

namespace kernelscope {

class TiffFile {
 public:
  /// For reading; `bytes` must outlive it. Throws InputError.
  explicit TiffFile(std::string_view bytes);
  /// For writing.
  TiffFile();
  ~TiffFile() = default;
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }
  /// The tag's default, or else `fallback`, if the file lacks it.
  template <typename T>
  [[nodiscard]] T field(std::uint32_t tag, T fallback = {}) const {
    TIFFGetFieldDefaulted(get(), tag, &fallback);
    return fallback;
  }
  /// Throws InputError, with libtiff's reason.
  void require(bool succeeded) const;
  /// Ends the writing.
  std::string take_bytes();

 private:
  void open(const char* mode);

  std::string_view bytes_;  // when writing, a view of `written_`
  std::string written_;
  std::size_t position_ = 0;
  std::string error_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, &TIFFClose};
};

}  // namespace kernelscope
