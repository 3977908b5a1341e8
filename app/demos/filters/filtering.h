// One picture on its way through a filter, in the form of the filter that suits the picture.
#pragma once

#include <memory>

#include "app/core/canvas.h"
#include "app/core/checks.h"
#include "app/core/frame.h"
#include "app/demos/filters/filter_spec.h"
#include "app/demos/filters/input.h"

namespace kernelscope {

/// Whether a picture needs the general form of a filter.
bool needs_general_filter(const Picture& picture);

class Filtering {
 public:
  Filtering() = default;
  virtual ~Filtering() = default;
  Filtering(const Filtering&) = delete;
  Filtering& operator=(const Filtering&) = delete;

  [[nodiscard]] virtual bool is_general() const = 0;
  virtual void restart() = 0;
  /// Shows the input, and gets the canvas ready for advance().
  virtual void show(Canvas& canvas) = 0;
  /// Filters about `pixels` more into the canvas, and returns how many.
  virtual WorkPiece advance(double pixels) = 0;
  /// How many rows, counted from the top, already hold the result.
  [[nodiscard]] virtual int finished_rows() const = 0;

  /// Fills in the pixels of `result`, which is otherwise as the input was.
  virtual void read(const Canvas& canvas, Picture& result) const = 0;
  [[nodiscard]] virtual HostCopy input_on_host() const = 0;
  /// Compares the finished rows with the reference.
  virtual void check(const Canvas& canvas, Checks& checks) const = 0;
  /// Filters the picture anew in the smallest bands, and checks that.
  virtual void check_in_bands(Checks& checks) const = 0;
};

/// The part that depends on what the filter's fast form reads: Rgba8, or Grey8.
template <typename Pixel>
class FilteringOf : public Filtering {
 public:
  static std::unique_ptr<FilteringOf> make(Device device, const Picture& picture);

  /// Starts again if any of these has changed, and returns whether it did.
  virtual bool configure(FilterSpec<Pixel> spec, Kernel kernel, double noise, std::uint64_t seed) = 0;
};

}  // namespace kernelscope
