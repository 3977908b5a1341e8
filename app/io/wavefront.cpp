#include "app/io/wavefront.h"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <span>

#include "app/io/table_text.h"
#include "app/io/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

enum class Takes : std::uint8_t { kName, kNumbers, kPoint, kColor };

struct Statement {
  std::string_view keyword;
  Takes takes;
};

constexpr auto kObjStatements = std::to_array<Statement>({{"v", Takes::kPoint},
                                                          {"f", Takes::kNumbers},
                                                          {"vn", Takes::kNumbers},
                                                          {"vt", Takes::kNumbers},
                                                          {"l", Takes::kNumbers},
                                                          {"p", Takes::kNumbers},
                                                          {"g", Takes::kName},
                                                          {"o", Takes::kName},
                                                          {"usemtl", Takes::kName},
                                                          {"mtllib", Takes::kName}});

constexpr auto kMtlStatements = std::to_array<Statement>({{"newmtl", Takes::kName},
                                                          {"Kd", Takes::kColor},
                                                          {"Ks", Takes::kColor},
                                                          {"Ke", Takes::kColor},
                                                          {"Tf", Takes::kColor},
                                                          {"Ns", Takes::kNumbers},
                                                          {"Ni", Takes::kNumbers},
                                                          {"d", Takes::kNumbers},
                                                          {"Tr", Takes::kNumbers},
                                                          {"illum", Takes::kNumbers},
                                                          {"map_Kd", Takes::kName},
                                                          {"map_Ke", Takes::kName},
                                                          {"map_emissive", Takes::kName}});

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

std::string_view take_word(std::string_view& line) {
  const std::string_view word(line.begin(), std::ranges::find_if(line, is_blank));
  line = {std::find_if_not(line.begin() + word.size(), line.end(), is_blank), line.end()};
  return word;
}

/// Keeps the words before a comment. A name has none, since 3ds Max writes "Material #1".
void split_words(std::string_view values, std::vector<std::string_view>& words) {
  words.clear();
  while (!values.empty() && !values.starts_with('#')) words.push_back(take_word(values));
}

/// False if they are not what the statement takes.
bool complete(Takes takes, std::vector<std::string_view>& words) {
  if (takes == Takes::kColor && words.size() == 1 && is_number(std::string(words[0])))
    words = {words[0], words[0], words[0]};
  if (takes == Takes::kPoint && words.size() > 4) words.resize(3);  // a fourth is a weight; more are a colour
  return takes == Takes::kNumbers || words.size() >= 3;
}

std::string tidy(std::string_view bytes, std::span<const Statement> statements) {
  std::string_view text = without_byte_order_mark(bytes);
  std::string kept;
  std::string values;
  std::vector<std::string_view> words;
  while (!text.empty()) {
    std::string_view line = trimmed(take_text_line(text));
    const std::string_view keyword = take_word(line);
    const auto statement = std::ranges::find_if(statements, [&](const Statement& known) {
      return known.keyword.size() == keyword.size() && lower_case(known.keyword) == lower_case(keyword);
    });
    if (statement == statements.end()) continue;
    for (values = line; values.ends_with('\\'); values += trimmed(take_text_line(text))) values.back() = ' ';
    if (statement->takes == Takes::kName) {
      words = {trimmed(values)};
    } else {
      split_words(trimmed(values), words);
      if (words.empty()) continue;
      if (!complete(statement->takes, words)) {
        throw InputError(
            fmt::format("{} {:?} needs three numbers with spaces between", keyword, line.substr(0, kLongestQuotation)));
      }
    }
    kept += statement->keyword;
    for (const std::string_view word : words) kept.append(1, ' ').append(word);
    kept += '\n';
  }
  if (kept.empty() && bytes.find('\0') != std::string_view::npos) throw InputError("is not UTF-8 text");
  return kept;
}

}  // namespace

std::string tidy_obj(std::string_view bytes) { return tidy(bytes, kObjStatements); }

std::string tidy_obj_shapes(std::string_view bytes) {
  static_assert(kObjStatements.back().keyword == "mtllib");
  return tidy(bytes, std::span(kObjStatements).first(kObjStatements.size() - 1));
}

std::string tidy_mtl(std::string_view bytes) {
  // What comes before the first material belongs to none, and can crash Assimp.
  const std::string lines = '\n' + tidy(bytes, kMtlStatements);
  const std::size_t first = lines.find("\nnewmtl ");
  return first == std::string::npos ? "" : lines.substr(first + 1);
}

}  // namespace kernelscope
