#include "tests/support/ptx.h"

#include <algorithm>

#include "emulator/analysis/analyzer.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

std::vector<std::string> ptx_samples() {
  const std::string start = R"(.version 8.0
.target sm_90
.address_size 64
.extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a);
.global .align 1 .b8 text[6] = {37, 42, 100, 37, 115};
.const .align 4 .f32 table[2] = {0f3F800000, 2.5};
.global .u64 pointers[2] = {generic(table)+4, half};
.extern .shared .align 16 .b8 dynamic[];
.func (.reg .b32 y) half(.reg .b32 x) { .reg .pred p; shr.u32 y, x, 1; setp.gt.u32 p, y, 3; @p call (y), half, (y); ret; }
.visible .entry k(.param .u64 out) .maxntid 64, 1, 1 {
.reg .pred %p<3>; .reg .b16 %h<2>; .reg .b32 %r<9>; .reg .f32 %f<5>; .reg .b64 %rd<5>;
.shared .align 16 .b8 tile[1024]; .local .align 8 .b8 depot[32];
.loc 1 2 3
ld.param.u64 %rd1, [out]; mov.u32 %r1, %tid.x; mad.wide.u32 %rd2, %r1, 16, %rd1; mov.u32 %r2, tile; mad.lo.s32 %r2, %r1, 16, %r2;
)";
  const std::string end = "\nst.global.v2.b32 [%rd2+8], {%r1, %r3};\nret;\n}\n.file 1 \"a.cu\"\n";
  std::vector<std::string> samples{
      R"(mov.u32 %r3, 0;
top: add.s32 %r3, %r3, 3; setp.lt.u32 %p1, %r3, %r1; @!%p1 bra out_of_loop; st.shared.v4.b32 [%r2], {%r1, %r3, 1, 2}; bra.uni top;
out_of_loop: bar.sync 0; ld.shared.u8 %h1, [tile+17]; shfl.sync.bfly.b32 %r3|%p2, %r3, 1, 31, -1; vote.sync.ballot.b32 %r4, %p2, -1;
cases: .branchtargets one, two;
and.b32 %r5, %r1, 1; brx.idx %r5, cases;
one: atom.global.add.f32 %f1, [%rd1], 1.0; two: bar.red.popc.u32 %r3, 1, 64, %p2; cp.async.ca.shared.global [dynamic], [%rd1], 8, 4;)",
      R"(ld.global.u64 %rd3, [pointers+8]; call (%r3), %rd3, (%r1), any; mov.u64 %rd4, depot; st.local.v2.u64 [%rd4], {4, 0};
cvta.local.u64 %rd4, %rd4; { .param .b64 a; .param .b32 r; st.param.b64 [a], %rd4; call.uni (r), vprintf, (text, a); }
ld.const.f32 %f2, [table+4]; cvt.rzi.s32.f32 %r4, %f2; cvt.rn.f16.f32 %h0, %f2; mov.b32 %r5, {%h0, %h0}; div.s32 %r3, %r3, %r4;)",
      R"(ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r3, %r4}, [%r2]; mbarrier.init.shared.b64 [dynamic], 1;
mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%f1, %f2, %f3, %f4}, {%r3, %r4}, {%r1}, {%f1, %f2, %f3, %f4};
wmma.store.d.sync.aligned.row.m16n16k16.f16 [%rd1], {%r1, %r2, %r3, %r4}, 16; mov.u64 %rd3, 1; bfe.s32 %r3, %r1, %r2, 9;
tex.2d.v4.f32.f32 {%f1, %f2, %f3, %f4}, [%rd3, {%f1, %f2}]; sust.b.2d.b32.clamp [%rd3, {%r2, %r1}], {%r1};)"};
  for (std::string& sample : samples) sample.insert(0, start).append(end);
  return samples;
}

std::string run_ptx(std::string_view text) {
  using namespace emulator;
  constexpr Word kBytes = 1024;
  constexpr Word kMaxVariableBytes = 1 << 20;
  // It is kept, because a sanitizer takes long to prepare its table of allocations.
  static Machine machine({.architecture = 90, .timeout_seconds = 0.05, .threads = 1});
  static const Word array = machine.memory.allocate(Region::Kind::kDevice, kBytes);
  machine.textures[1] = {.address = array, .size = {4, 4, 1}, .row_bytes = 16, .is_filtered = true};
  std::byte* bytes = machine.memory.resolve(array, kBytes, "a copy");
  std::fill_n(bytes, kBytes, std::byte{0});
  try {
    const ptx::Module module = ptx::parse(text);
    if (std::ranges::any_of(module.variables, [](const ptx::Variable& each) { return each.bytes > kMaxVariableBytes; }))
      throw InputError("too large to try");
    Program program(machine, {module});
    Analyzer analyzer(machine);
    for (const ptx::Function& function : module.functions) {
      if (!function.is_kernel) continue;
      const std::vector<Word> pointers(function.parameters.size(), array);
      const auto parameters = std::as_bytes(std::span(pointers));
      analyzer.run(program.kernel(function.name), {.grid = {2, 1, 1},
                                                   .block = {64, 1, 1},
                                                   .dynamic_shared_bytes = 16,
                                                   .parameters = {parameters.begin(), parameters.end()}});
    }
  } catch (const Unsupported& error) {
    throw InputError(error.what());
  } catch (const Fault& fault) {
    throw InputError(fault.finding.text());
  }
  return {reinterpret_cast<const char*>(bytes), kBytes};
}

}  // namespace kernelscope
