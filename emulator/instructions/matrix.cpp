// mma and wmma, and the loads and stores that go with them. A matrix is spread over the registers of a whole warp, and
// each lane's part of it is called a fragment.
#include "emulator/instructions/table.h"
#include "emulator/instructions/tensor_core.h"
#include "emulator/instructions/warp_level.h"
#include "emulator/machine/addressing.h"

namespace kernelscope::emulator {
namespace {

enum class Role : std::uint8_t { kA, kB, kAccumulator };

struct Shape {
  int m, n, k;
};

Shape take_shape(Decoder& d) {
  constexpr std::array<Shape, 10> kShapes{{{16, 8, 4},
                                           {16, 8, 8},
                                           {16, 8, 16},
                                           {16, 8, 32},
                                           {8, 8, 4},
                                           {8, 8, 16},
                                           {16, 16, 16},
                                           {8, 32, 16},
                                           {32, 8, 16},
                                           {16, 16, 8}}};
  return kShapes.at(d.take_one({"m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32", "m8n8k4", "m8n8k16", "m16n16k16",
                                "m8n32k16", "m32n8k16", "m16n16k8"}));
}

/// Matrices are cut into tiles. Four neighbouring lanes hold one line of a tile (a row, or for B a column), and each of
/// them a run of neighbouring elements. PTX defines this for mma. For wmma it leaves the layout open, so the same one
/// serves.
class Fragment {
 public:
  Fragment(Decoder& d, const ptx::Operand& list, bool is_result, Role role, Shape shape, Type type)
      : role_(role),
        type_(type),
        rows_(role == Role::kB ? shape.k : shape.m),
        columns_(role == Role::kA ? shape.k : shape.n) {
    d.require(type.count == 1 && type.bits >= 8 && type.bits <= 64);
    in_register_ = std::max(32 / type.bits, 1);
    run_ = role == Role::kAccumulator ? 2 : in_register_;
    for (const ptx::Operand& part : list.elements()) {
      const Type held = type.is_wide() ? kB64 : kB32;
      registers_.push_back(is_result ? d.target(part, held) : d.source(part, held));
    }
    d.require((role == Role::kB ? rows_ : columns_) % (4 * run_) == 0 &&
              element_count() * kWarpSize >= rows_ * columns_);
  }

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] Matrix zeros() const {
    return {rows_, columns_, type_, std::vector<Word>(static_cast<std::size_t>(rows_) * columns_)};
  }

  [[nodiscard]] Matrix gather(const Warp& warp) const {
    Matrix matrix = zeros();
    for_each_element(kAllLanes, [&](int lane, Value reg, int shift, int row, int column) {
      matrix.at(row, column) = (warp.read(reg, lane) >> shift) & low_bits(type_.bits);
    });
    return matrix;
  }

  void scatter(const Warp& warp, Mask lanes, const Matrix& matrix) const {
    for_each_element(lanes, [&](int lane, Value reg, int shift, int row, int column) {
      const Word kept = warp.read(reg, lane) & low_bits(shift);
      warp.write(reg, lane, kept | ((matrix.at(row, column) & low_bits(type_.bits)) << shift));
    });
  }

 private:
  [[nodiscard]] int element_count() const { return static_cast<int>(registers_.size()) * in_register_; }

  /// A fragment of halves for wmma has more room than it needs, and repeats its tiles.
  void for_each_element(Mask lanes, const auto& use) const {
    const int tile_rows = role_ == Role::kB ? 4 * run_ : 8;
    const int tile_columns = role_ == Role::kB ? 8 : 4 * run_;
    for (int element = 0; element < element_count(); ++element) {
      const int tile = element / run_;
      const int top = tile % (rows_ / tile_rows) * tile_rows;
      const int left = tile / (rows_ / tile_rows) * tile_columns % columns_;
      for_lanes(lanes, [&](int lane) {
        const int line = lane / 4;
        const int along = (lane % 4 * run_) + (element % run_);
        use(lane, registers_[element / in_register_], element % in_register_ * type_.bits,
            top + (role_ == Role::kB ? along : line), left + (role_ == Role::kB ? line : along));
      });
    }
  }

  Role role_;
  Type type_;
  int rows_;
  int columns_;
  int in_register_ = 1;
  int run_ = 1;
  std::vector<Value> registers_;
};

void decode_multiply(Decoder& d) {
  const Shape shape = take_shape(d);
  // The order in memory matters only to the loads.
  d.take_one({"row", "col"});
  d.take_one({"row", "col"});
  d.take("rn");
  std::vector<Type> types = d.types();
  if (types.size() == 2) types.insert(types.begin() + 1, {kF16, kF16});
  d.require(types.size() == 4 && types[1].bits == types[2].bits && types[0].is_float() == types[1].is_float() &&
            (types[0] == kF64) == (types[1] == kF64));
  const Fragment a(d, d.operand(1), false, Role::kA, shape, types[1]);
  const Fragment b(d, d.operand(2), false, Role::kB, shape, types[2]);
  const Fragment c(d, d.operand(3), false, Role::kAccumulator, shape, types[3]);
  const Fragment result(d, d.operand(0), true, Role::kAccumulator, shape, types[0]);
  emit_for_whole_warp(d, [=, saturates = d.take("satfinite")](Warp& warp, Mask lanes) {
    Matrix product = result.zeros();
    multiply_add(product, a.gather(warp), b.gather(warp), c.gather(warp), warp.grid().machine.card.architecture,
                 saturates);
    result.scatter(warp, lanes, product);
  });
}

void decode_wmma_access(Decoder& d, Access access) {
  d.require(d.types().size() == 1);
  const auto role = static_cast<Role>(std::min(d.take_one({"a", "b", "c", "d"}), 2));
  const bool is_by_rows = d.take_one({"row", "col"}) == 0;
  const bool loads = access == Access::kRead;
  const Address address = d.address(d.operand(loads ? 1 : 0), d.take_space());
  const Fragment fragment(d, d.operand(loads ? 0 : 1), loads, role, take_shape(d), d.type());
  const Matrix size = fragment.zeros();
  const int line_length = is_by_rows ? size.columns : size.rows;
  const Value stride = d.operand_count() > 2 ? d.source(2, kU32) : d.constant(line_length);
  emit_for_whole_warp(d, [=](Warp& warp, Mask lanes) {
    Matrix matrix = loads ? fragment.zeros() : fragment.gather(warp);
    const int lane = std::countr_zero(lanes);
    const auto bytes = static_cast<Word>(fragment.type().bytes());
    for (int line = 0; line < matrix.rows * matrix.columns / line_length; ++line) {
      const Word start = address.of(warp, lane) + (line * warp.read(stride, lane) * bytes);
      std::byte* host = host_address(warp, address.space, start, line_length * bytes, bytes, access, lane);
      for (int i = 0; i < line_length; ++i, host += bytes) {
        Word& element = is_by_rows ? matrix.at(line, i) : matrix.at(i, line);
        loads ? std::memcpy(&element, host, bytes) : std::memcpy(host, &element, bytes);
      }
    }
    if (loads) fragment.scatter(warp, lanes, matrix);
  });
}

void decode_wmma(Decoder& d) {
  const int form = d.take_one({"load", "store", "mma"});
  form == 2 ? decode_multiply(d) : decode_wmma_access(d, form == 0 ? Access::kRead : Access::kWrite);
}

constexpr Shape kTile{8, 8, 8};

void move_tile(Warp& warp, Mask lanes, const Fragment& tile, std::byte* const* rows, bool loads) {
  Matrix matrix = loads ? tile.zeros() : tile.gather(warp);
  for (std::size_t i = 0; i < matrix.elements.size(); ++i) {
    std::byte* host = rows[i / 8] + (2 * (i % 8));
    loads ? std::memcpy(&matrix.elements[i], host, 2) : std::memcpy(host, &matrix.elements[i], 2);
  }
  if (loads) tile.scatter(warp, lanes, matrix);
}

/// ldmatrix and stmatrix move up to four tiles of 8 x 8 halves. Each lane gives the address of one row.
void decode_tile_access(Decoder& d) {
  const bool loads = d.name() == "ldmatrix";
  d.require(d.take("m8n8") && d.type().bits == 16);
  const std::size_t count = 1U << d.take_one({"x1", "x2", "x4"});
  const Role role = d.take("trans") ? Role::kB : Role::kA;
  const Address address = d.address(d.operand(loads ? 1 : 0), d.take_space());
  std::vector<Fragment> tiles;
  for (const ptx::Operand& part : d.parts(d.operand(loads ? 0 : 1), count))
    tiles.emplace_back(d, part, loads, role, kTile, d.type());
  emit_for_whole_warp(d, [=](Warp& warp, Mask lanes) {
    Lanes<std::byte*> rows{};
    for (int lane = 0; lane < 8 * std::ssize(tiles); ++lane)
      rows[lane] = host_address(warp, address.space, address.of(warp, lane), 16, 16,
                                loads ? Access::kRead : Access::kWrite, lane);
    for (std::size_t tile = 0; tile < tiles.size(); ++tile) move_tile(warp, lanes, tiles[tile], &rows[8 * tile], loads);
  });
}

void decode_movmatrix(Decoder& d) {
  d.require(d.take("m8n8") && d.take("trans") && d.type().bits == 16);
  const Fragment from(d, d.operand(1), false, Role::kA, kTile, d.type());
  const Fragment to(d, d.operand(0), true, Role::kB, kTile, d.type());
  emit_for_whole_warp(d, [=](Warp& warp, Mask lanes) { to.scatter(warp, lanes, from.gather(warp)); });
}

}  // namespace

Family matrix_instructions() {
  return {{"mma", decode_multiply},
          {"wmma", decode_wmma},
          {"ldmatrix", decode_tile_access, kIntegers},
          {"stmatrix", decode_tile_access, kIntegers},
          {"movmatrix", decode_movmatrix, kIntegers}};
}

}  // namespace kernelscope::emulator
