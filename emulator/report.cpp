#include "emulator/report.h"

#include <cstdlib>
#include <iomanip>
#include <sstream>

namespace kernelscope::emulator {
namespace {

constexpr const char* kVariable = "KERNELSCOPE_EMULATOR";

/// Writes values as text, or reads them back. Each struct's members are listed once, for both directions.
template <typename Stream>
class Archive {
 public:
  explicit Archive(Stream& stream) : stream_(&stream) { stream.imbue(std::locale::classic()); }

  void operator()(auto&... values) { (transfer(values), ...); }

 private:
  static constexpr bool kReads = std::is_base_of_v<std::istream, Stream>;

  void transfer_plain(auto&& value) {
    if constexpr (kReads) {
      *stream_ >> value;
    } else {
      *stream_ << std::setprecision(17) << value << ' ';
    }
  }
  void transfer(std::string& text) { transfer_plain(std::quoted(text)); }
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  void transfer(Number& number) {
    transfer_plain(number);
  }
  template <typename Enum>
  void transfer_enum(Enum& value, Enum last) {
    auto number = static_cast<unsigned>(value);
    transfer(number);
    value = static_cast<Enum>(std::min(number, static_cast<unsigned>(last)));
  }
  template <typename T, std::size_t Size>
  void transfer(std::array<T, Size>& values) {
    for (T& value : values) transfer(value);
  }
  template <typename T>
  void transfer(std::vector<T>& values) {
    std::size_t size = values.size();
    transfer(size);
    for (std::size_t i = 0; i < size && *stream_; ++i) transfer(kReads ? values.emplace_back() : values[i]);
  }

  void transfer(Request& it) {
    (*this)(it.settings.architecture, it.settings.checks, it.settings.timeout_seconds, it.settings.threads,
            it.report_file, it.unoptimized_folder);
  }
  void transfer(Finding::Note& it) { (*this)(it.text, it.file, it.line, it.callers); }
  void transfer(Finding& it) {
    transfer_enum(it.kind, Finding::Kind::kBarrier);
    (*this)(it.message, it.kernel, it.file, it.line, it.block, it.thread, it.count, it.callers, it.other, it.allocation,
            it.remedy);
  }
  void transfer(WarpAccess& it) {
    transfer_enum(it.space, Space::kShared);
    (*this)(it.writes, it.bytes, it.lanes, it.offsets, it.transactions, it.ideal);
  }
  void transfer(LineProfile& it) {
    (*this)(it.file, it.line, it.accesses);
    Counters::for_each(it.counters, [this](const auto&, Word& count) { transfer(count); });
  }
  void transfer(KernelProfile& it) {
    (*this)(it.name, it.launches, it.blocks, it.checked_blocks, it.registers, it.threads, it.shared_bytes, it.occupancy,
            it.largest_launch, it.lines);
  }
  void transfer(Report& it) {
    std::string why = it.unsupported.value_or("");
    (*this)(it.results.findings, it.results.kernels, why);
    if (!why.empty()) it.unsupported = why;
  }

  Stream* stream_;
};

std::string archived(auto value) {
  std::ostringstream text;
  Archive<std::ostream>{text}(value);
  return text.str();
}

}  // namespace

void Request::put_in_environment() const { setenv(kVariable, archived(*this).c_str(), 1); }

std::string Request::variable() const { return kVariable + ("=" + archived(*this)); }

Request Request::from_environment() {
  Request request;
  if (const char* variable = std::getenv(kVariable)) {
    std::istringstream text(variable);
    Archive<std::istream>{text}(request);
  }
  return request;
}

std::string Report::record() const { return archived(*this) + '\n'; }

Report Report::read(std::string_view records) {
  Report sum;
  std::istringstream text{std::string(records)};
  for (Archive<std::istream> archive(text);;) {
    Report next;
    archive(next);
    if (!text) return sum;
    sum.results.add(next.results);
    if (next.unsupported) sum.unsupported = next.unsupported;
  }
}

}  // namespace kernelscope::emulator
