#include "emulator/messages.h"

#include <bit>
#include <sstream>

namespace kernelscope::emulator {
namespace {

std::string bytes_text(Word bytes) { return std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes"); }

}  // namespace

std::string describe_overrun(const std::string& access, Word bytes, Word offset, const std::string& array, Word size) {
  const bool is_element = bytes <= 16 && std::has_single_bit(bytes) && offset % bytes == 0 && size % bytes == 0;
  if (is_element) {
    return access + " at index " +
           std::to_string(static_cast<std::int64_t>(offset) / static_cast<std::int64_t>(bytes)) + " of " + array +
           ", which has " + std::to_string(size / bytes) + (size == bytes ? " element" : " elements") + " of " +
           bytes_text(bytes);
  }
  return access + " of " + bytes_text(bytes) + " at byte " + std::to_string(static_cast<std::int64_t>(offset)) +
         " of " + array + ", which has " + bytes_text(size);
}

std::string describe_bad_pointer(const std::string& access, Word bytes, const std::string& pointer) {
  return access + " of " + bytes_text(bytes) + " through " + pointer;
}

std::string describe_misalignment(Word bytes, Word alignment, Word address) {
  return "an access of " + std::to_string(bytes) + " bytes needs an address that is a multiple of " +
         std::to_string(alignment) + ", and this one leaves " + std::to_string(address % alignment) + " over";
}

std::string describe_assertion(const std::string& condition) { return "Assertion `" + condition + "` failed."; }

std::string describe_stack_overflow(int depth) {
  return "the thread's stack overflowed, " + std::to_string(depth) + " calls deep";
}

std::string describe_timeout(double seconds) {
  std::ostringstream message;
  message << "the launch was still running after " << seconds << " s; if it is only slow, give a longer --timeout";
  return message.str();
}

}  // namespace kernelscope::emulator
