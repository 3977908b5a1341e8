#include "app/report/warp_picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <set>

#include "app/core/units.h"
#include "app/report/figures.h"

namespace kernelscope {
namespace {

using emulator::kWarpSize;
using emulator::WarpAccess;
using BoxInk = WarpPicture::Ink;
using Address = emulator::Word;

constexpr Address kBytesPerSector = 32;
constexpr Address kBytesPerBank = 4;
constexpr int kBankCount = 32;

constexpr float kLanesTop = 18;
constexpr float kLanesBottom = 28;
constexpr float kSectorsTop = 78;
constexpr float kBanksTop = 58;
constexpr float kMemoryBottom = 102;
constexpr float kCell = 1.0F / kWarpSize;
constexpr float kCellInset = kCell / 12;

std::vector<int> lanes_of(const WarpAccess& access) {
  std::vector<int> lanes;
  for (std::uint32_t rest = access.lanes; rest != 0; rest &= rest - 1) lanes.push_back(std::countr_zero(rest));
  return lanes;
}

/// The sectors or words that the lanes touch.
std::set<Address> units_of(const WarpAccess& access, Address unit_bytes) {
  std::set<Address> units;
  for (const int lane : lanes_of(access)) {
    for (int byte = 0; byte < access.bytes; ++byte) units.insert((access.offsets.at(lane) + byte) / unit_bytes);
  }
  return units;
}

float middle_of_cell(Address column) { return (static_cast<float>(column) + 0.5F) * kCell; }

WarpPicture::Box cell_box(BoxInk ink, Address column, float top, float bottom) {
  const float middle = middle_of_cell(column);
  return {ink, middle - (kCell / 2) + kCellInset, top, middle + (kCell / 2) - kCellInset, bottom};
}

void add_memory_labels(WarpPicture& picture, std::string left, std::string middle, std::string right) {
  picture.labels.push_back({0, kMemoryBottom + 3, 0, std::move(left)});
  picture.labels.push_back({0.5F, kMemoryBottom + 3, 0.5F, std::move(middle)});
  picture.labels.push_back({1, kMemoryBottom + 3, 1, std::move(right)});
}

/// Only the sectors that are touched are drawn, and a wider space stands for any that lie between.
void add_sectors(const WarpAccess& access, WarpPicture& picture) {
  constexpr float kSpace = 0.04F;
  constexpr float kWideSpace = 0.3F;
  const std::set<Address> sectors = units_of(access, kBytesPerSector);
  if (sectors.empty()) return;
  std::map<Address, float> starts;  // in widths of a sector
  float end = 0;
  for (const Address sector : sectors) {
    if (!starts.empty()) end += sectors.contains(sector - 1) ? kSpace : kWideSpace;
    starts[sector] = end++;
  }
  const float width = 1 / std::max(end, 4.0F);
  const float margin = (1 - (end * width)) / 2;
  const auto x_of = [&](Address byte, float part) {
    const float within = (static_cast<float>(byte % kBytesPerSector) + part) / kBytesPerSector;
    return margin + (width * (starts.at(byte / kBytesPerSector) + within));
  };
  const auto add_bytes = [&](BoxInk ink, Address first, Address count) {
    picture.boxes.push_back({ink, x_of(first, 0), kSectorsTop, x_of(first + count - 1, 1), kMemoryBottom});
  };
  for (const Address sector : sectors) add_bytes(BoxInk::kWasted, sector * kBytesPerSector, kBytesPerSector);
  // Neighbouring bytes make one box, or seams would show between them.
  const std::set<Address> bytes = units_of(access, 1);
  Address run = 0;
  for (const Address byte : bytes) {
    ++run;
    if (bytes.contains(byte + 1) && (byte + 1) % kBytesPerSector != 0) continue;
    add_bytes(BoxInk::kUsed, byte + 1 - run, run);
    run = 0;
  }
  for (const int lane : lanes_of(access)) {
    const float to = x_of(access.offsets.at(lane), static_cast<float>(access.bytes) / 2);
    picture.threads.push_back({middle_of_cell(lane), kLanesBottom, to, kSectorsTop});
  }
  const auto name_of = [](Address byte) { return "byte " + format_whole(static_cast<std::int64_t>(byte)); };
  const Address fetched = sectors.size() * kBytesPerSector;
  add_memory_labels(picture, name_of(*sectors.begin() * kBytesPerSector),
                    fmt::format("uses {} of the {} that move", bytes.size(), count_of(fetched, "byte")),
                    name_of(((*sectors.rbegin() + 1) * kBytesPerSector) - 1));
}

/// Each bank is a column, with a box for each different word that the lanes want of it.
void add_banks(const WarpAccess& access, WarpPicture& picture) {
  std::array<int, kBankCount> depths{};
  for (const Address word : units_of(access, kBytesPerBank)) ++depths.at(word % kBankCount);
  const int deepest = std::ranges::max(depths);
  const float step = (kMemoryBottom - kBanksTop) / static_cast<float>(std::max(deepest, 4));
  for (int bank = 0; bank < kBankCount; ++bank) {
    picture.boxes.push_back(cell_box(BoxInk::kIdle, bank, kBanksTop, kMemoryBottom));
    for (int row = 0; row < depths.at(bank); ++row) {
      const float top = kBanksTop + (step * static_cast<float>(row));
      const BoxInk ink = picture.is_wasteful && row >= access.ideal ? BoxInk::kQueued : BoxInk::kUsed;
      picture.boxes.push_back(cell_box(ink, bank, top, top + step - (step > 2.5F ? 1 : 0)));
    }
  }
  for (const int lane : lanes_of(access)) {
    const Address bank = access.offsets.at(lane) / kBytesPerBank % kBankCount;
    picture.threads.push_back({middle_of_cell(lane), kLanesBottom, middle_of_cell(bank), kBanksTop});
  }
  add_memory_labels(picture, "bank 0", "the busiest bank serves " + count_of(deepest, "word"), "bank 31");
}

}  // namespace

std::string title_of(const WarpAccess& access) {
  return fmt::format("{} {}", access.space == emulator::Space::kShared ? "Shared" : "Global",
                     access.writes ? "store" : "load");
}

std::size_t most_wasteful(std::span<const WarpAccess> accesses) {
  const auto waste = [](const WarpAccess& access) { return access.transactions - access.ideal; };
  return std::ranges::max_element(accesses, {}, waste) - accesses.begin();
}

WarpPicture picture_of(const WarpAccess& access) {
  const bool is_shared = access.space == emulator::Space::kShared;
  WarpPicture picture{.title = title_of(access),
                      .caption = count_of(access.transactions, is_shared ? "wavefront" : "sector"),
                      .is_wasteful = access.transactions > access.ideal};
  picture.caption += picture.is_wasteful ? fmt::format(" where {} would do", access.ideal) : ", the fewest possible";
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const bool takes_part = ((access.lanes >> lane) & 1U) != 0;
    picture.boxes.push_back(cell_box(takes_part ? BoxInk::kUsed : BoxInk::kIdle, lane, kLanesTop, kLanesBottom));
  }
  picture.labels = {{0, 0, 0, "lane 0"},
                    {0.5F, 0, 0.5F, "one warp, " + count_of(access.bytes, "byte") + " a lane"},
                    {1, 0, 1, "lane 31"}};
  is_shared ? add_banks(access, picture) : add_sectors(access, picture);
  return picture;
}

}  // namespace kernelscope
