#include "app/io/raw.h"

#include <fmt/core.h>

#include "kernels/runtime/free_memory.h"

namespace kernelscope {

static_assert(std::endian::native == std::endian::little, "raw files and PLY are written as they lie in memory");

std::vector<float> decode_raw(std::string_view bytes, Element element) {
  require_free_memory(Device::cpu(), bytes.size() / element.bytes * sizeof(float), "an array");
  std::vector<float> values(bytes.size() / element.bytes);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = element.float_of(element.bits_at(bytes, i));
  return values;
}

Array decode_raw_floats(std::string_view bytes) {
  if (bytes.size() % sizeof(float) != 0)
    throw InputError(fmt::format("its {} bytes are no whole number of floats", bytes.size()));
  return {{bytes.size() / sizeof(float)}, decode_raw(bytes, {'f', sizeof(float)})};
}

std::string encode_raw(const Array& array) {
  return {reinterpret_cast<const char*>(array.values.data()), array.values.size() * sizeof(float)};
}

}  // namespace kernelscope
