#include "app/paint/nonce_picture.h"

#include <bit>

#include "app/paint/paint.h"

namespace kernelscope::nonce {
namespace {

KS_HOST_DEVICE int leading_zeros(Word word) {
#ifdef __CUDA_ARCH__
  return __clz(static_cast<int>(word));
#else
  return std::countl_zero(word);
#endif
}

struct CellColor {
  Map map;
  const Word* cells;
  int cells_begun;

  KS_HOST_DEVICE Vec3f operator()(chart::Point pixel) const {
    if (!map.rect.holds(pixel)) return chart::paper();
    const auto [across, down] = map.rect.fractions_at(pixel);
    const int cell = (chart::part_at(down, map.grid.height) * map.grid.width) + chart::part_at(across, map.grid.width);
    return cell < cells_begun ? map.color_of(leading_zeros(cells[cell])) : chart::plot_paper();
  }
};

}  // namespace

void paint(const Search& search, const Map& map, ImageView<Rgba8> image) {
  const auto begun = static_cast<int>(divide_up(search.done(), search.nonces_in_cell()));
  chart::paint(search.cells().device(), "nonce map", image, CellColor{map, search.cells().data(), begun});
}

}  // namespace kernelscope::nonce
