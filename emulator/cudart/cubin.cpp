// A cubin is an ELF file, whose section .nv.info lists attributes of its functions.
#include "emulator/cudart/cubin.h"

#include <elf.h>

#include <cstdint>
#include <cstring>
#include <stdexcept>

namespace kernelscope::emulator::cudart {
namespace {

constexpr std::uint8_t kSizedFormat = 4;       // EIFMT_SVAL
constexpr std::uint8_t kRegisterCount = 0x2F;  // EIATTR_REGCOUNT

struct Attribute {
  std::uint8_t format;
  std::uint8_t kind;
  std::uint16_t value;  // in the sized format, how many bytes follow
};

struct RegisterCount {
  std::uint32_t symbol;
  std::int32_t registers;
};

template <typename T>
T read(std::string_view bytes, std::size_t offset) {
  if (bytes.substr(offset).size() < sizeof(T)) throw std::out_of_range("the cubin is cut short");
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof(value));
  return value;
}

class Elf {
 public:
  explicit Elf(std::string_view bytes) : bytes_(bytes), header_(read<Elf64_Ehdr>(bytes, 0)) {}

  /// Empty if there is none of that name.
  [[nodiscard]] std::string_view section(std::string_view name) const {
    for (std::size_t i = 0; i < header_.e_shnum; ++i) {
      if (string_at(contents(header_.e_shstrndx), section_header(i).sh_name) == name) return contents(i);
    }
    return {};
  }

  static std::string_view string_at(std::string_view table, std::size_t offset) {
    return table.substr(offset, table.find('\0', offset) - offset);
  }

 private:
  [[nodiscard]] Elf64_Shdr section_header(std::size_t index) const {
    return read<Elf64_Shdr>(bytes_, header_.e_shoff + (index * header_.e_shentsize));
  }
  [[nodiscard]] std::string_view contents(std::size_t index) const {
    const Elf64_Shdr section = section_header(index);
    return bytes_.substr(section.sh_offset, section.sh_size);
  }

  std::string_view bytes_;
  Elf64_Ehdr header_;
};

std::map<std::string, int> read_counts(const Elf& elf) {
  const std::string_view attributes = elf.section(".nv.info");
  const std::string_view symbols = elf.section(".symtab");
  const std::string_view names = elf.section(".strtab");
  std::map<std::string, int> counts;
  for (std::size_t offset = 0; offset < attributes.size();) {
    const auto attribute = read<Attribute>(attributes, offset);
    offset += sizeof(attribute);
    if (attribute.format != kSizedFormat) continue;
    if (attribute.kind == kRegisterCount) {
      const auto count = read<RegisterCount>(attributes, offset);
      const auto symbol = read<Elf64_Sym>(symbols, count.symbol * sizeof(Elf64_Sym));
      counts.emplace(Elf::string_at(names, symbol.st_name), count.registers);
    }
    offset += attribute.value;
  }
  return counts;
}

}  // namespace

std::map<std::string, int> register_counts(std::string_view cubin) {
  if (!cubin.starts_with(ELFMAG)) return {};
  try {
    return read_counts(Elf(cubin));
  } catch (const std::out_of_range&) {
    return {};
  }
}

}  // namespace kernelscope::emulator::cudart
