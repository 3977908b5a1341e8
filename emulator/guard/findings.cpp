// Turns a Record into the finding that the emulator would give.
#include <algorithm>
#include <cstring>

#include "emulator/guard/launches.h"
#include "emulator/machine/addressing.h"

namespace kernelscope::emulator::guard {
namespace {

/// An address that was looked up is reported as out of an array's bounds only if it is closer to that array than this.
constexpr Word kNearBytes = Word{1} << 20U;

Word distance_from(const Array& array, Word address) {
  const Word offset = address - array.address;
  return offset < array.bytes ? 0 : std::min(offset - array.bytes + 1, -offset);
}

Array array_for(const Variable& variable, Word address, const LaunchHeader& header) {
  return {variable.title, address, variable.is_dynamic_shared ? header.dynamic_shared_bytes : variable.bytes,
          variable.is_writable};
}

/// The array that the thread meant to use.
std::optional<Array> array_meant(const Guarded& guarded, const GuardedLaunch& launch, const Site& site,
                                 const Record& record, Word address) {
  std::vector<Array> arrays;
  for (const SiteRoot& root : site.roots) {
    if (root.variable >= 0) {
      arrays.push_back(array_for(guarded.variables[root.variable], record.bases.at(root.place), launch.header));
    } else if (const Array* array = launch.array_of(root.place)) {
      arrays.push_back(*array);
    }
  }
  if (site.roots.empty() && distance_from({"", record.nearest.address, record.nearest.bytes}, address) < kNearBytes) {
    const std::uint32_t id = record.nearest.id;
    if (id < guarded.variables.size()) return array_for(guarded.variables[id], record.nearest.address, launch.header);
    if (id - Region::kFirstArray < launch.arrays.size()) return launch.arrays[id - Region::kFirstArray];
  }
  if (arrays.empty()) return std::nullopt;
  return std::ranges::min(arrays, {}, [&](const Array& array) { return distance_from(array, address); });
}

struct Blame {
  const Site::Member* member;
  Finding::Kind kind;
  std::string message;
};

Blame blame_access(const Guarded& guarded, const GuardedLaunch& launch, const Site& site, const Record& record) {
  using enum Finding::Kind;
  const Site::Member& first = site.members.front();
  const auto size_of = [&](const Site::Member& member) { return member.bytes > 0 ? member.bytes : record.bytes; };
  // The check of a 32-bit address leaves the upper half as it was.
  const auto address_of = [&](const Site::Member& member) {
    return (record.address + member.offset) & low_bits(site.address_bits);
  };
  const std::optional<Array> array = array_meant(guarded, launch, site, record, address_of(first));
  if (!array) {
    const char* pointer = address_of(first) < kNearBytes ? "a null pointer" : "a pointer to no allocation";
    return {&first, kInvalidPointer, describe_bad_pointer(name_of(first.access), size_of(first), pointer)};
  }
  for (const Site::Member& member : site.members) {
    const std::string what = name_of(member.access);
    const Word address = address_of(member);
    const Word offset = extend(address - array->address, {Type::Kind::kSigned, site.address_bits});
    const Word bytes = size_of(member);
    if (offset > array->bytes || bytes > array->bytes - offset)
      return {&member, kOutOfBounds, describe_overrun(what, bytes, offset, array->title, array->bytes)};
    if (address % member.alignment != 0)
      return {&member, kMisaligned, describe_misalignment(bytes, member.alignment, address)};
    if (!array->is_writable && member.access != Access::kRead)
      return {&member, kInvalidPointer, what + " to " + array->title + ", which kernels can only read"};
  }
  if (first.bytes == 0) return {&first, kMisaligned, "the rows of a matrix must lie a multiple of 16 bytes apart"};
  return {&first, kInvalidPointer, std::string(name_of(first.access)) + " that is not possible in " + array->title};
}

Blame blame(const Guarded& guarded, const GuardedLaunch& launch, const Record& record, double timeout_seconds) {
  using enum Finding::Kind;
  const Site& site = guarded.sites.at(record.site - 1);
  const Site::Member* first = site.members.data();
  switch (site.kind) {
    case Site::Kind::kAccess: return blame_access(guarded, launch, site, record);
    case Site::Kind::kTrap: return {first, kTrap, kTrapMessage};
    case Site::Kind::kLoop: return {first, kEndless, describe_timeout(timeout_seconds)};
    case Site::Kind::kDeadlock: return {first, kEndless, kDeadlockMessage};
    case Site::Kind::kCall: return {first, kInvalidPointer, kBadCallMessage};
    case Site::Kind::kStackOverflow: return {first, kOutOfBounds, describe_stack_overflow(launch.header.call_depth)};
    case Site::Kind::kAssert: break;
  }
  const auto variables = std::span(launch.arrays).last(guarded.listed_variables);
  const auto text = std::ranges::find(variables, record.address, &Array::address);
  return {first, kAssert,
          describe_assertion(text == variables.end() ? "" : guarded.variables[text - variables.begin()].text)};
}

}  // namespace

Finding finding_of(const Guarded& guarded, const GuardedLaunch& launch, const Record& record, double timeout_seconds) {
  const auto [member, kind, message] = blame(guarded, launch, record, timeout_seconds);
  const bool is_overflow = guarded.sites[record.site - 1].kind == Site::Kind::kStackOverflow;
  return {.kind = kind,
          .message = message,
          .file = member->line.file,
          .line = member->line.line,
          .block = record.block,
          .thread = record.thread,
          .remedy = is_overflow ? "check that the recursion ends, or make a loop of it" : Finding::usual_remedy(kind)};
}

}  // namespace kernelscope::emulator::guard
