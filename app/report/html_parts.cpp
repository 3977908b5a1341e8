#include "app/report/html_parts.h"

#include <fmt/core.h>

#include <array>

namespace kernelscope::html {
namespace {

std::string link_to(const SourcePlace& place) {
  if (place.name.empty()) return "";
  if (place.line == 0) return fmt::format("<span class=place>{}</span> ", escaped(place.name));
  return fmt::format(R"(<a class=place href="#{}">{}</a> )", anchor_of(place.file, place.line), escaped(place.name));
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char letter : text) {
    switch (letter) {
      case '<': markup += "&lt;"; break;
      case '>': markup += "&gt;"; break;
      case '&': markup += "&amp;"; break;
      case '"': markup += "&quot;"; break;
      default: markup += letter;
    }
  }
  return markup;
}

std::string anchor_of(int file, int line) { return fmt::format("f{}-{}", file + 1, line); }

std::string remark_box(const Remark& remark, bool is_at_its_line, std::string_view quotation) {
  constexpr std::array kClasses{"error", "warning", "note", "hint"};  // by level
  std::string markup = fmt::format(R"(<div class="remark {}"><p class=says><b>{}</b> {}<span>{}</span></p>{})",
                                   kClasses.at(static_cast<std::size_t>(remark.level)), escaped(remark.kind),
                                   is_at_its_line ? "" : link_to(remark.place), escaped(remark.text), quotation);
  if (!remark.detail.empty()) markup += fmt::format("<p class=detail>{}</p>", escaped(remark.detail));
  for (const Remark::Link& link : remark.links)
    markup += fmt::format("<p>{}{}</p>", link_to(link.place), escaped(link.text));
  if (!remark.remedy.empty()) markup += fmt::format("<p class=remedy><b>Remedy</b> {}</p>", escaped(remark.remedy));
  return markup + "</div>\n";
}

std::string figure_list(std::span<const CounterFigure> figures) {
  std::string markup = "<dl class=figures>";
  for (const CounterFigure& figure : figures) {
    markup += fmt::format("<div{}><dt>{}</dt><dd><b>{}</b> {}<small>{}</small></dd></div>",
                          figure.is_poor ? " class=poor" : "", escaped(figure.name), escaped(figure.value),
                          escaped(figure.unit), escaped(figure.note));
  }
  return markup + "</dl>\n";
}

std::string svg_of(const WarpPicture& picture) {
  constexpr std::array kInks{"idle", "used", "wasted", "queued"};
  constexpr std::array kAnchors{"start", "middle", "end"};
  constexpr float kAscent = 12;
  std::string markup = fmt::format(
      R"(<figure><figcaption><b>{0}</b> <span{1}>{2}</span></figcaption><svg role=img aria-label="{0}: {2}" height={3}>)",
      escaped(picture.title), picture.is_wasteful ? " class=poor" : "", picture.caption, WarpPicture::kHeight);
  for (const auto& [from_x, from_y, to_x, to_y] : picture.threads)
    markup += fmt::format("<line x1={:.2f}% y1={} x2={:.2f}% y2={} />", 100 * from_x, from_y, 100 * to_x, to_y);
  for (const auto& [ink, left, top, right, bottom] : picture.boxes) {
    markup += fmt::format("<rect class={} x={:.2f}% y={:.1f} width={:.2f}% height={:.1f} />",
                          kInks.at(static_cast<std::size_t>(ink)), 100 * left, top, 100 * (right - left), bottom - top);
  }
  for (const auto& [x, top, pivot, text] : picture.labels) {
    markup += fmt::format("<text x={}% y={} text-anchor={}>{}</text>", 100 * x, top + kAscent,
                          kAnchors.at(static_cast<std::size_t>(2 * pivot)), text);
  }
  return markup + "</svg></figure>";
}

std::string colored(const SourceText& text, int line) {
  constexpr std::string_view kClasses = " ktgfnscd";  // by Syntax, and short, since a page has thousands
  std::string markup = "<code>";
  for (const Token& token : text.tokens(line)) {
    markup +=
        token.syntax == Syntax::kPlain
            ? escaped(token.text)
            : fmt::format("<i class={}>{}</i>", kClasses[static_cast<std::size_t>(token.syntax)], escaped(token.text));
  }
  return markup + "</code>";
}

}  // namespace kernelscope::html
