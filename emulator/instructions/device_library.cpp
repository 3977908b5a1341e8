#include "emulator/instructions/device_library.h"

#include <algorithm>
#include <cstdio>

#include "emulator/instructions/memory_order.h"
#include "emulator/machine/addressing.h"

namespace kernelscope::emulator {
namespace {

constexpr std::size_t kMaxTextBytes = std::size_t{1} << 20U;  // of one call, as on a card

struct Thread {
  Warp* warp;
  int lane;

  [[nodiscard]] Word read(Word address, Word bytes) const {
    Word bits = 0;
    std::memcpy(&bits, host_address(*warp, Space::kGeneric, address, bytes, 1, Access::kRead, lane), bytes);
    return bits;
  }

  [[nodiscard]] std::string text_at(Word address, std::size_t most = kMaxTextBytes) const {
    std::string text;
    while (text.size() < most && read(address, 1) != 0) text += static_cast<char>(read(address++, 1));
    return text;
  }
};

/// Works through printf's format. The compiler has put the arguments into a buffer, each aligned to its size.
class Printer {
 public:
  Printer(Thread thread, Word format, Word arguments)
      : thread_(thread), format_(thread.text_at(format)), next_argument_(arguments) {}

  /// Returns the number of arguments, as CUDA's printf does.
  int print() {
    while (at_ < format_.size() && text_.size() < kMaxTextBytes) {
      if (format_[at_] == '%') {
        print_field();
      } else {
        text_ += format_[at_++];
      }
    }
    thread_.warp->grid().print(thread_.warp->block().number(), text_);
    return argument_count_;
  }

 private:
  Word take_argument(Word bytes) {
    ++argument_count_;
    next_argument_ = align_up(next_argument_, bytes) + bytes;
    return thread_.read(next_argument_ - bytes, bytes);
  }

  std::string take_letters(const char* letters) {
    const std::size_t first = std::exchange(at_, std::min(format_.find_first_not_of(letters, at_), format_.size()));
    return format_.substr(first, at_ - first);
  }

  int take_number() {
    constexpr long kWidest = 4096;
    const long number = take_letters("*").empty() ? std::strtol(take_letters("0123456789").c_str(), nullptr, 10)
                                                  : static_cast<int>(take_argument(4));
    return static_cast<int>(std::clamp(number, -kWidest, kWidest));
  }

  /// Only letters that have been checked go into the format that the host's snprintf sees.
  void print_field() {
    const std::size_t start = at_++;
    const std::string flags = take_letters("-+ #0");
    const int width = take_number();
    if (format_.substr(at_, 2) == ".*")
      throw Unsupported("a GPU's printf cannot take its precision from an argument, with .*");
    const int precision = take_letters(".").empty() ? -1 : take_number();
    const std::string size = take_letters("hlzjtL");
    const char conversion = at_ < format_.size() ? format_[at_++] : '?';
    const auto append = [&](const char* length, auto value) {
      const std::string field = "%" + flags + "*.*" + length + conversion;
      std::string printed(std::max(std::snprintf(nullptr, 0, field.c_str(), width, precision, value), 0), ' ');
      std::snprintf(printed.data(), printed.size() + 1, field.c_str(), width, precision, value);
      text_ += printed;
    };
    const auto is_among = [&](std::string_view letters) { return letters.find(conversion) != std::string_view::npos; };
    if (is_among("diouxX") && !size.empty() && size[0] != 'h') {
      append("ll", take_argument(8));
    } else if (is_among("diouxXc")) {
      append(size == "h" || size == "hh" ? size.c_str() : "", static_cast<int>(take_argument(4)));
    } else if (is_among("eEfFgGaA")) {
      append("", std::bit_cast<double>(take_argument(8)));
    } else if (conversion == 'p') {
      append("", std::bit_cast<void*>(take_argument(8)));
    } else if (conversion == 's') {
      const Word address = take_argument(8);
      append("",
             (address == 0 ? "(null)" : thread_.text_at(address, precision < 0 ? kMaxTextBytes : precision)).c_str());
    } else {
      text_ += conversion == '%' ? "%" : format_.substr(start, at_ - start);
    }
  }

  Thread thread_;
  std::string format_;
  Word next_argument_;
  std::size_t at_ = 0;
  int argument_count_ = 0;
  std::string text_;
};

/// The first 8 bytes of each argument, and the 4 after those, which only a dim3 has.
struct Arguments {
  std::array<Word, 5> words{};
  std::array<unsigned, 5> rest{};

  Word operator[](std::size_t index) const { return words.at(index); }
  [[nodiscard]] Dim3 size_at(std::size_t index) const {
    return {static_cast<unsigned>(words.at(index)), static_cast<unsigned>(words.at(index) >> 32U), rest.at(index)};
  }
};

Word print(Thread thread, const Arguments& arguments) {
  return arguments[0] == 0 ? -1 : Printer(thread, arguments[0], arguments[1]).print();
}

Word fail_assertion(Thread thread, const Arguments& arguments) {
  throw Fault(Finding::Kind::kAssert, describe_assertion(thread.text_at(arguments[0])), thread.lane);
}

Word allocate(Thread thread, const Arguments& arguments) {
  return thread.warp->grid().machine.heap.allocate(arguments[0]);
}

Word release(Thread thread, const Arguments& arguments) {
  if (arguments[0] == 0 || thread.warp->grid().machine.heap.release(arguments[0])) return 0;
  throw Fault(Finding::Kind::kInvalidPointer,
              "free() of a pointer that has been freed, or that malloc() in a kernel did not give", thread.lane);
}

Word prepare_launch(Thread thread, const Arguments& arguments) {
  Grid& grid = thread.warp->grid();
  const Launch launch{
      .grid = arguments.size_at(1), .block = arguments.size_at(2), .dynamic_shared_bytes = arguments[3]};
  return grid.children.prepare(grid.machine, {grid.kernel.kernel_at(arguments[0]), launch}, thread.lane);
}

Word submit_launch(Thread thread, const Arguments& arguments) {
  constexpr Word kTailStream = 3;
  Grid& grid = thread.warp->grid();
  grid.children.submit(grid.machine, arguments[0], arguments[1] == kTailStream, thread.lane);
  return 0;
}

/// Launches run in their order whatever their streams, so one handle serves for all.
Word create_stream(Thread thread, const Arguments& arguments) {
  constexpr Word kStream = 16;
  std::memcpy(host_address(*thread.warp, Space::kGeneric, arguments[0], 8, 8, Access::kWrite, thread.lane), &kStream,
              8);
  return 0;
}

/// A launch that fails stops its parent, so a thread never has an error to ask about.
Word succeed(Thread /*thread*/, const Arguments& /*arguments*/) { return 0; }

}  // namespace

void emit_library_call(Decoder& d, const std::string& name, const std::vector<Slot>& arguments,
                       const std::vector<Slot>& results) {
  const std::map<std::string_view, Word (*)(Thread, const Arguments&)> functions{
      {"vprintf", print},
      {"__assertfail", fail_assertion},
      {"malloc", allocate},
      {"free", release},
      {"__cudaCDP2GetParameterBufferV2", prepare_launch},
      {"__cudaCDP2LaunchDeviceV2", submit_launch},
      {"__cudaCDP2StreamCreateWithFlags", create_stream},
      {"__cudaCDP2StreamDestroy", succeed},
      {"__cudaCDP2GetLastError", succeed},
      {"__cudaCDP2PeekAtLastError", succeed}};
  const auto found = functions.find(name);
  if (found == functions.end()) throw Unsupported("the emulator lacks the function " + ptx::source_name(name));
  d.require(arguments.size() <= Arguments().words.size() && results.size() <= 1);
  // The heap's addresses, and the order of launches, depend on the order of the calls.
  if (name != "vprintf" && name != "__assertfail") emit_take_turn(d);
  d.emit_action([=, function = found->second](Warp& warp, Mask lanes) {
    for_lanes(lanes, [&](int lane) {
      Arguments values{};
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::byte* bytes = warp.frame(lane) + arguments[i].offset;
        std::memcpy(&values.words.at(i), bytes, std::min<Word>(arguments[i].bytes, 8));
        if (arguments[i].bytes >= sizeof(Dim3)) std::memcpy(&values.rest.at(i), bytes + 8, 4);
      }
      const Word result = function({&warp, lane}, values);
      for (const Slot& slot : results)
        std::memcpy(warp.frame(lane) + slot.offset, &result, std::min<Word>(slot.bytes, 8));
    });
  });
  d.make_main();
}

}  // namespace kernelscope::emulator
