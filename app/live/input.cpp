#include "app/live/input.h"

#include <algorithm>
#include <limits>

#include "app/core/built_in_picture.h"
#include "app/io/data_file.h"
#include "app/os/file.h"
#include "kernels/picture/landscape.h"

namespace kernelscope::live {
namespace {

Picture halved(const Picture& picture) {
  Picture half{{picture.size.width / 2, picture.size.height / 2}, {}};
  for (std::size_t y = 0; y < picture.pixels.size(); y += std::size_t{2} * picture.size.width) {
    for (int x = 0; x < picture.size.width; x += 2) half.pixels.push_back(picture.pixels[y + x]);
  }
  return half;
}

}  // namespace

Input::Input(Device device, const std::filesystem::path& file) : device_(device) {
  if (file.empty()) return;
  Data data = read_data(file);
  if (const auto* picture = std::get_if<Picture>(&data)) {
    take(*picture);
    return;
  }
  if (std::holds_alternative<WholeArray>(data))
    throw InputError(about_file(file, "holds integers that do not fit float32 exactly"));
  const auto* array = std::get_if<Array>(&data);
  if (array == nullptr) throw InputError(about_file(file, "is a table; --input takes an image or a .npy"));
  if (array->shape.size() > kMaxAxes || array->values.size() > std::numeric_limits<int>::max()) {
    throw InputError(about_file(file, "has more than 4 axes or 2^31 values"));
  }
  values_ = {device, std::as_bytes(std::span(array->values))};
  shape_ = array->shape.empty() ? std::vector<std::size_t>{1} : array->shape;
}

void Input::take(const Picture& picture) {
  size_ = picture.size;
  pixels_ = {device_, std::as_bytes(std::span(picture.pixels))};
}

void Input::describe_in(PlanInputs& inputs, bool is_small) {
  if (size_.area() == 0) take(is_small ? halved(built_in_picture(kLandscapeSize)) : built_in_picture(kLandscapeSize));
  inputs.input = pixels_.data();
  inputs.input_width = inputs.input_pitch = size_.width;
  inputs.input_height = size_.height;
  inputs.array = reinterpret_cast<const float*>(values_.data());
  inputs.array_axes = static_cast<int>(shape_.size());
  std::ranges::transform(shape_, inputs.array_shape, [](std::size_t axis) { return static_cast<int>(axis); });
}

}  // namespace kernelscope::live
