#include "emulator/guard/support_code.h"

#include <cstddef>

#include "emulator/guard/code.h"
#include "emulator/guard/records.h"

namespace kernelscope::emulator::guard {
namespace {

/// Returns 0 if a region holds all the bytes and gives those rights. Otherwise it returns the nearest region, for the
/// message. `misaligned` is 0 for an address that is aligned.
constexpr const char* kLookUp = R"(.func (.param .b64 result) ks_guard_look_up(.param .b64 list, .param .b64 address,
    .param .b64 bytes, .param .b32 rights, .param .b64 misaligned) {
.reg .pred %fits, %p, %aligned; .reg .b32 %needed, %given;
.reg .b64 %node, %address, %bytes, %offset, %size, %distance, %least, %nearest;
ld.param.b64 %node, [list]; ld.param.b64 %address, [address]; ld.param.b64 %bytes, [bytes];
ld.param.b32 %needed, [rights]; ld.param.b64 %offset, [misaligned]; setp.eq.u64 %aligned, %offset, 0;
mov.b64 %nearest, %node; mov.b64 %least, -1;
setp.eq.u64 %fits, %bytes, 0; @%fits bra $done;
$next:
ld.u64 %offset, [%node]; sub.u64 %offset, %address, %offset; ld.u64 %size, [%node+#0];
ld.u32 %given, [%node+#1]; and.b32 %given, %given, %needed; setp.eq.and.u32 %fits, %given, %needed, %aligned;
setp.lt.u64 %p, %offset, %size; and.pred %fits, %fits, %p;
sub.u64 %size, %size, %offset; setp.le.and.u64 %fits, %bytes, %size, %fits; @%fits bra $done;
neg.s64 %size, %size; add.u64 %size, %size, 1; neg.s64 %offset, %offset; min.u64 %distance, %size, %offset;
selp.b64 %distance, 0, %distance, %p; setp.lt.u64 %p, %distance, %least;
selp.b64 %least, %distance, %least, %p; selp.b64 %nearest, %node, %nearest, %p;
ld.u64 %node, [%node+#2]; setp.ne.u64 %p, %node, 0; @%p bra $next;
ld.volatile.global.v2.u64 {%offset, %size}, [#3+#4]; setp.ge.and.u64 %fits, %address, %offset, %aligned;
setp.lt.and.u64 %fits, %address, %size, %fits; sub.u64 %size, %size, %address; setp.le.and.u64 %fits, %bytes, %size, %fits;
$done:
selp.b64 %nearest, 0, %nearest, %fits; st.param.b64 [result], %nearest; ret;
})";

/// Wraps malloc, to record the lowest and the highest address that it has returned. The device heap is one allocation,
/// so an access anywhere between those cannot fault.
constexpr const char* kMalloc = R"(.func (.param .b64 result) ks_guard_malloc(.param .b64 bytes) {
.reg .pred %p; .reg .b64 %bytes, %block;
ld.param.b64 %bytes, [bytes]; call (%block), malloc, (%bytes);
setp.ne.u64 %p, %block, 0; add.u64 %bytes, %bytes, %block;
@%p red.global.min.u64 [#0+#1], %block; @%p red.global.max.u64 [#0+#2], %bytes; membar.gl;
st.param.b64 [result], %block; ret;
})";

}  // namespace

std::string support_code(const std::vector<const ptx::Variable*>& listed, bool uses_heap) {
  std::string text = code(R"(
.visible .global .align 16 .b8 #0[#1];
.visible .global .align 16 .b8 #2[#3];
.extern .shared .align 8 .b8 ks_guard_dynamic[];)",
                          kRecord, sizeof(Record), kRegions, sizeof(Region) * (kMaxArrays + listed.size() + 1));
  text += code(kLookUp, offsetof(Region, bytes), offsetof(Region, rights), offsetof(Region, next), kRecord,
               offsetof(Record, heap_first));
  if (uses_heap) text += code(kMalloc, kRecord, offsetof(Record, heap_first), offsetof(Record, heap_end));
  text += code(".visible .entry #0() {\n.reg .b64 %address;", kListVariables);
  for (std::size_t i = 0; i < listed.size(); ++i) {
    text += address_code(nullptr, *listed[i], true, "%address") +
            code("st.global.u64 [#0+#1], %address;", kRegions, i * sizeof(Region));
  }
  return text + "ret;\n}\n";
}

}  // namespace kernelscope::emulator::guard
