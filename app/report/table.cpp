#include "app/report/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/core/units.h"
#include "app/report/figures.h"
#include "app/report/syntax.h"

namespace kernelscope {
namespace {

std::string one_line_cell(const Cells& row, std::size_t column) {
  constexpr std::size_t kMaxCellLength = 160;
  return column < row.size() ? legible_line(row[column], kMaxCellLength) : "";
}

std::size_t character_count(std::string_view text) {
  // In UTF-8, each byte of a letter but its first starts with the bits 10.
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80; });
}

bool is_number_or_blank(std::string_view cell) {
  if (cell.ends_with(" ms")) cell.remove_suffix(3);
  return cell.find_first_not_of("0123456789.,%/<- ") == std::string_view::npos;
}

std::string loads_and_stores(const emulator::Traffic& loads, const emulator::Traffic& stores) {
  const auto each_request = [](const emulator::Traffic& traffic) {
    return traffic.requests == 0 ? "-" : traffic_figure("", traffic, "").value;
  };
  return loads.requests + stores.requests == 0 ? "" : each_request(loads) + " / " + each_request(stores);
}

}  // namespace

std::vector<std::string> TextTable::lines() const {
  std::vector<std::string> all(rows.size() + 1);
  for (std::size_t column = 0; column < heading.size(); ++column) {
    Cells cells;
    for (const Cells& row : rows) cells.push_back(one_line_cell(row, column));
    if (std::ranges::all_of(cells, &std::string::empty)) continue;
    const bool is_right = std::ranges::all_of(cells, is_number_or_blank);
    cells.insert(cells.begin(), one_line_cell(heading, column));
    const std::size_t width = character_count(std::ranges::max(cells, {}, character_count));
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::string padding(width - character_count(cells[i]), ' ');
      all[i] += (is_right ? padding + cells[i] : cells[i] + padding) + "  ";
    }
  }
  for (std::string& line : all) line.erase(line.find_last_not_of(' ') + 1);
  return all;
}

std::string TextTable::text() const { return fmt::format("{}\n", fmt::join(lines(), "\n")); }

Cells counter_heading() { return {"registers", "occupancy", "sectors", "wavefronts", "active lanes", "flops a byte"}; }

Cells counter_row(const emulator::KernelProfile& kernel) {
  const emulator::Counters counters = kernel.counters();
  const double intensity = counters.arithmetic_intensity();
  return {kernel.registers > 0 ? format_whole(kernel.registers) : "",
          kernel.occupancy > 0 ? percent_of(kernel.occupancy) : "",
          loads_and_stores(counters.global_load, counters.global_store),
          loads_and_stores(counters.shared_load, counters.shared_store),
          counters.warp_instructions > 0 ? lanes_figure(counters).value : "",
          intensity > 0 ? fmt::format("{:.2f}", intensity) : ""};
}

std::string counter_legend(int architecture, double checked_share) {
  return fmt::format(
      "Sectors (global memory) and wavefronts (shared memory) are for one request: load / store.\n"
      "Counts are of the PTX{}{}.\n",
      architecture > 0 ? fmt::format(" for sm_{}", architecture) : "",
      checked_share < 1 ? fmt::format(", and of {} of the blocks", percent_of(checked_share)) : "");
}

std::string short_kernel_name(const std::string& name) {
  constexpr std::size_t kMaxNameLength = 40;
  if (name.size() <= kMaxNameLength) return name;
  const std::size_t arguments = name.find('<');
  std::string_view bare = std::string_view(name).substr(0, arguments);
  if (const std::size_t scope = bare.rfind("::"); scope != std::string_view::npos) bare.remove_prefix(scope + 2);
  return legible(bare, kMaxNameLength) + (arguments != std::string::npos ? "<…>" : "");
}

}  // namespace kernelscope
