// Finds where the host keeps a box of bytes, and copies or fills it row by row.
#include "emulator/cudart/transfers.h"

#include <cstring>

#include "emulator/analysis/unwritten_memory.h"
#include "emulator/cudart/memory.h"

namespace kernelscope::emulator::cudart {
namespace {

bool is_empty(cudaExtent extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

/// Whether the address belongs to the emulated device's memory, and so can be checked. It may instead be in the
/// program's own host memory, which can lie right beside a range that has been registered.
bool is_known(Word address) {
  const Region* region = machine().memory.find(address);
  if (region == nullptr) return address >= kSharedWindow;
  return region->kind != Region::Kind::kRegistered || region->holds(address, 1);
}

/// One end of a transfer. It is looked up each time that it is used, since a graph can outlive its memory.
struct Box {
  Pitched place;
  cudaExtent extent;
  bool must_be_on_device;
  const char* access;

  [[nodiscard]] Word offset_of(Word row, Word slice) const {
    return saturating_product(saturating_sum(saturating_product(slice, place.slice_rows), row), place.pitch);
  }

  [[nodiscard]] std::byte* on_host() const {
    const Word bytes = saturating_sum(offset_of(extent.height - 1, extent.depth - 1), extent.width);
    // With unified addressing the pointer itself says where it points, whatever the copy's direction claims.
    if (is_known(place.address) || place.address == 0) return machine().memory.resolve(place.address, bytes, access);
    if (must_be_on_device) {
      throw Fault(Finding::Kind::kInvalidPointer,
                  std::string(access) + " was given a host pointer where it needs a device pointer");
    }
    require(saturating_sum(place.address, bytes) < kSharedWindow);
    return static_cast<std::byte*>(pointer_to(place.address));
  }
};

Box checked_box(const Pitched& place, cudaExtent extent, bool must_be_on_device, const char* access) {
  const Box box{place, extent, must_be_on_device, access};
  require(extent.depth == 1 || extent.height <= place.slice_rows);
  std::ignore = box.on_host();
  return box;
}

void copy(const Box& to, const Box& from) {
  std::byte* target = to.on_host();
  const std::byte* source = from.on_host();
  for (Word slice = 0; slice < to.extent.depth; ++slice) {
    for (Word row = 0; row < to.extent.height; ++row) {
      const Word to_row = to.offset_of(row, slice);
      const Word from_row = from.offset_of(row, slice);
      std::memmove(target + to_row, source + from_row, to.extent.width);
      analyzer().unwritten().copy(to.place.address + to_row, from.place.address + from_row, to.extent.width);
    }
  }
}

void fill_row(std::span<std::byte> row, unsigned value, unsigned element_bytes) {
  if (element_bytes == 1) {
    std::memset(row.data(), static_cast<unsigned char>(value), row.size());
    return;
  }
  for (Word offset = 0; offset < row.size(); offset += element_bytes) std::memcpy(&row[offset], &value, element_bytes);
}

void fill(const Box& box, unsigned value, unsigned element_bytes) {
  std::byte* target = box.on_host();
  for (Word slice = 0; slice < box.extent.depth; ++slice) {
    for (Word row = 0; row < box.extent.height; ++row) {
      fill_row({target + box.offset_of(row, slice), box.extent.width}, value, element_bytes);
      analyzer().unwritten().fill(box.place.address + box.offset_of(row, slice), box.extent.width);
    }
  }
}

bool rows_fit(const Pitched& place, cudaExtent extent) {
  return extent.width <= place.pitch || (extent.height == 1 && extent.depth == 1);
}

}  // namespace

Work copy_work(const Pitched& to, const Pitched& from, cudaExtent extent, cudaMemcpyKind kind) {
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  const bool writes_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool reads_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  require(kind == cudaMemcpyDefault || ((writes_device || !to.is_array) && (reads_device || !from.is_array)),
          cudaErrorInvalidMemcpyDirection);
  if (is_empty(extent)) return {cudaGraphNodeTypeMemcpy};
  require(rows_fit(to, extent) && rows_fit(from, extent), cudaErrorInvalidPitchValue);
  const Box target = checked_box(to, extent, writes_device, "a copy's write");
  const Box source = checked_box(from, extent, reads_device, "a copy's read");
  return {cudaGraphNodeTypeMemcpy, [=] { copy(target, source); }};
}

Work memset_work(const Pitched& to, cudaExtent extent, unsigned value, unsigned element_bytes) {
  if (is_empty(extent)) return {cudaGraphNodeTypeMemset};
  require(rows_fit(to, extent));
  const Box box = checked_box(to, extent, true, "a memset");
  return {cudaGraphNodeTypeMemset, [=] { fill(box, value, element_bytes); }};
}

}  // namespace kernelscope::emulator::cudart
