// PTX's types and state spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace kernelscope::emulator {

using Word = std::uint64_t;

struct Type {
  enum class Kind : std::uint8_t { kBits, kUnsigned, kSigned, kFloat, kBfloat, kTf32, kE4m3, kE5m2, kPredicate };

  Kind kind = Kind::kBits;
  int bits = 32;  // of one value
  int count = 1;  // 2 for the types that pack a pair, such as f16x2

  [[nodiscard]] constexpr int bytes() const { return bits * count / 8; }
  [[nodiscard]] constexpr bool is_wide() const { return bytes() > 4; }
  [[nodiscard]] constexpr bool is_signed() const { return kind == Kind::kSigned; }
  [[nodiscard]] constexpr bool is_integer() const { return kind <= Kind::kSigned; }
  [[nodiscard]] constexpr bool is_predicate() const { return kind == Kind::kPredicate; }
  [[nodiscard]] constexpr bool is_float() const { return !is_integer() && !is_predicate(); }
  [[nodiscard]] constexpr Type element() const { return {kind, bits, 1}; }
  [[nodiscard]] constexpr Type with_bits(int other) const { return {kind, other, 1}; }

  bool operator==(const Type&) const = default;
};

inline constexpr Type kB32{Type::Kind::kBits, 32};
inline constexpr Type kB64{Type::Kind::kBits, 64};
inline constexpr Type kU32{Type::Kind::kUnsigned, 32};
inline constexpr Type kS32{Type::Kind::kSigned, 32};
inline constexpr Type kF16{Type::Kind::kFloat, 16};
inline constexpr Type kBf16{Type::Kind::kBfloat, 16};
inline constexpr Type kF32{Type::Kind::kFloat, 32};
inline constexpr Type kF64{Type::Kind::kFloat, 64};
inline constexpr Type kPredicate{Type::Kind::kPredicate, 1};

/// Where a variable lives. A generic address may point into any of the others.
enum class Space : std::uint8_t { kGeneric, kGlobal, kShared, kLocal, kConst, kParam };

/// Both take the name without its dot, such as "f32" or "shared".
std::optional<Type> type_named(std::string_view name);
std::optional<Space> space_named(std::string_view name);

constexpr Word low_bits(int count) { return count >= 64 ? ~Word{0} : (Word{1} << count) - 1; }
constexpr Word align_up(Word value, Word alignment) { return (value + alignment - 1) / alignment * alignment; }

/// Keeps the bits that `type` has, and fills those above with its sign or with zeros.
constexpr Word extend(Word value, Type type) {
  const int unused = 64 - (8 * type.bytes());
  if (unused <= 0 || unused == 64) return value;
  return type.is_signed() ? static_cast<Word>(static_cast<std::int64_t>(value << unused) >> unused)
                          : value << unused >> unused;
}

}  // namespace kernelscope::emulator
