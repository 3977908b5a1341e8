#include "emulator/ptx/types.h"

#include <array>
#include <utility>

namespace kernelscope::emulator {

std::optional<Type> type_named(std::string_view name) {
  using enum Type::Kind;
  static constexpr std::array<std::pair<std::string_view, Type>, 28> kTypes{{
      {"b32", {kBits, 32}},        {"u32", {kUnsigned, 32}},
      {"s32", {kSigned, 32}},      {"f32", {kFloat, 32}},
      {"b64", {kBits, 64}},        {"u64", {kUnsigned, 64}},
      {"s64", {kSigned, 64}},      {"f64", {kFloat, 64}},
      {"b16", {kBits, 16}},        {"u16", {kUnsigned, 16}},
      {"s16", {kSigned, 16}},      {"f16", {kFloat, 16}},
      {"b8", {kBits, 8}},          {"u8", {kUnsigned, 8}},
      {"s8", {kSigned, 8}},        {"pred", {Type::Kind::kPredicate, 1}},
      {"f16x2", {kFloat, 16, 2}},  {"bf16", {kBfloat, 16}},
      {"tf32", {kTf32, 32}},       {"bf16x2", {kBfloat, 16, 2}},
      {"e4m3x2", {kE4m3, 8, 2}},   {"e5m2x2", {kE5m2, 8, 2}},
      {"e4m3", {kE4m3, 8}},        {"e5m2", {kE5m2, 8}},
      {"s16x2", {kSigned, 16, 2}}, {"u16x2", {kUnsigned, 16, 2}},
      {"b128", {kBits, 128}},      {"f32x2", {kFloat, 32, 2}},
  }};
  for (const auto& [spelling, type] : kTypes) {
    if (spelling == name) return type;
  }
  return std::nullopt;
}

std::optional<Space> space_named(std::string_view name) {
  if (name == "global") return Space::kGlobal;
  if (name == "shared" || name == "shared::cta") return Space::kShared;
  if (name == "local") return Space::kLocal;
  if (name == "const") return Space::kConst;
  if (name == "param" || name == "param::entry" || name == "param::func") return Space::kParam;
  return std::nullopt;
}

}  // namespace kernelscope::emulator
