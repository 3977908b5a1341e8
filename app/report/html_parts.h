// The pieces that html_report() puts together. Each returns markup.
#pragma once

#include <span>

#include "app/report/annotations.h"
#include "app/report/warp_picture.h"

namespace kernelscope::html {

/// Safe both between tags and in a quoted attribute.
std::string escaped(std::string_view text);
/// The id of a line's element.
std::string anchor_of(int file, int line);
/// `quotation` is markup to go below its first line. A remark shown away from its source line links to it.
std::string remark_box(const Remark& remark, bool is_at_its_line, std::string_view quotation = "");
std::string figure_list(std::span<const CounterFigure> figures);
std::string svg_of(const WarpPicture& picture);
/// A line's text in color.
std::string colored(const SourceText& text, int line);

/// A whole file, with its remarks and counters. Of a very long one, only the parts that matter most.
std::string listing(const AnnotatedFile& file, int index);

}  // namespace kernelscope::html
