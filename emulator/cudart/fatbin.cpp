// The layout of a fatbin, and the choice among its entries.
#include "emulator/cudart/fatbin.h"

#include <cstdint>
#include <cstring>

#include "emulator/errors.h"

namespace kernelscope::emulator::cudart {
namespace {

constexpr std::uint32_t kWrapperMagic = 0x466243B1;
constexpr std::uint32_t kFatbinMagic = 0xBA55ED50;
constexpr std::uint32_t kLinkedVersion = 2;  // of a wrapper, after -rdc=true

struct Wrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const char* fatbin;
  const char* const* prelinked;  // in a linked wrapper: the fatbin of each source file, and then null
};

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t bytes;  // of the entries that follow
};

enum class Kind : std::uint16_t { kPtx = 1, kCubin = 2 };

constexpr std::uint64_t kCompressed = 0x2000 | 0x8000;   // with LZ4 or with Zstandard
constexpr std::uint64_t kForOneArchitecture = 0x100000;  // such as sm_90a
constexpr std::uint64_t kForOneFamily = 0x200000;        // such as sm_100f

struct EntryHeader {
  Kind kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t bytes;  // of the code that follows
  std::array<std::uint32_t, 3> unused;
  std::int32_t architecture;
  std::uint64_t name;
  std::uint64_t flags;
};

struct Entry {
  std::string_view code;
  int architecture = 0;
};

template <typename T>
T read(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(value));
  return value;
}

/// PTX runs on any later card, but a cubin only within its family, which is the major version.
bool runs_on(const EntryHeader& entry, int architecture) {
  if ((entry.flags & kForOneArchitecture) != 0) return entry.architecture == architecture;
  const bool needs_family = entry.kind == Kind::kCubin || (entry.flags & kForOneFamily) != 0;
  return entry.architecture <= architecture && (!needs_family || entry.architecture / 10 == architecture / 10);
}

Entry best_entry(const char* fatbin, Kind kind, int architecture) {
  const auto header = read<FatbinHeader>(fatbin);
  if (header.magic != kFatbinMagic) throw Unsupported("the program's device code is not in a fatbin");
  Entry best;
  for (std::string_view rest(fatbin + header.header_bytes, header.bytes); rest.size() >= sizeof(EntryHeader);) {
    const auto entry = read<EntryHeader>(rest.data());
    if (entry.header_bytes < sizeof(entry) || entry.header_bytes > rest.size() ||
        entry.bytes > rest.size() - entry.header_bytes)
      throw Unsupported("the program's fatbin has a layout that the emulator does not know");
    const bool is_usable = entry.kind == kind && (entry.flags & kCompressed) == 0 && runs_on(entry, architecture);
    if (is_usable && entry.architecture > best.architecture)
      best = {rest.substr(entry.header_bytes, entry.bytes), entry.architecture};
    rest.remove_prefix(entry.header_bytes + entry.bytes);
  }
  return best;
}

}  // namespace

DeviceCode device_code_for(const void* wrapper, int architecture) {
  const auto [magic, version, fatbin, prelinked] = read<Wrapper>(wrapper);
  if (magic != kWrapperMagic) throw Unsupported("the program's device code is not in a fatbin");
  const Entry cubin = best_entry(fatbin, Kind::kCubin, architecture);
  DeviceCode code{.cubin = cubin.code, .cubin_architecture = cubin.architecture};
  const auto add_ptx = [&](const char* source) {
    const std::string_view padded = best_entry(source, Kind::kPtx, architecture).code;
    if (!padded.empty()) code.ptx.push_back(padded.substr(0, padded.find('\0')));
  };
  if (version != kLinkedVersion) {
    add_ptx(fatbin);
  } else {
    for (const char* const* each = prelinked; each != nullptr && *each != nullptr; ++each) add_ptx(*each);
  }
  return code;
}

}  // namespace kernelscope::emulator::cudart
