#include "app/live/plan_rules.h"

#include <fmt/core.h>

#include "app/live/module.h"

namespace kernelscope::live {
namespace {

void require_within(std::string_view what, std::int64_t count, std::int64_t min, std::int64_t max) {
  if (count < min || count > max)
    throw InputError(fmt::format("{} must be from {} to {}, not {}", what, min, max, count));
}

}  // namespace

void terminate_strings(Declared& declared) { declared.name[kNameBytes - 1] = declared.help[kHelpBytes - 1] = 0; }
void terminate_strings(Launch& launch) { launch.label[kNameBytes - 1] = 0; }
void terminate_strings(Outline& outline) {
  for (State& state : outline.states) state.name[kNameBytes - 1] = 0;
}

void require_valid(const Outline& outline) {
  constexpr int kMaxImageSide = 16384;
  constexpr int kMaxMeshSide = 4096;
  constexpr int kMaxPoints = 1 << 26;
  require_within("the launches and checks in a frame", outline.launch_count, 0, kMaxLaunches);
  require_within("the arrays of state", outline.state_count, 0, kMaxStates);
  require_within("the kind of output", static_cast<int>(outline.output), 0, static_cast<int>(Outline::Output::kMesh));
  if (outline.outputs > 1) throw InputError("plan() may call only one of image(), points() and mesh(), once");
  for (const int side : {outline.width, outline.height}) {
    if (outline.output == Outline::Output::kNone) require_within("the size of no output", side, 0, 0);
    if (outline.output == Outline::Output::kImage) require_within("an image's sides", side, 1, kMaxImageSide);
    if (outline.output == Outline::Output::kMesh) require_within("a mesh's sides", side, 2, kMaxMeshSide);
    if (outline.output == Outline::Output::kPoints) require_within("the count of points", side, 1, kMaxPoints);
  }
  for (const State& state : std::span(outline.states, outline.state_count)) {
    if (state.bytes >= kSlotSpan / 2)
      throw InputError(fmt::format("the state '{}' has a negative or absurd size", state.name));
    require_within("the numbers in an element", state.parts, 1, kMaxArgumentBytes);
  }
}

void require_valid(const Launch& launch, const std::string& kernel) {
  constexpr int kMaxThreads = 1024;
  constexpr int kMaxBlockZ = 64;
  constexpr int kMaxGridX = 0x7FFFFFFF;
  constexpr int kMaxGridYZ = 0xFFFF;
  require_within(kernel + ": the threads in a block", static_cast<std::int64_t>(count_of(launch.threads)), 1,
                 kMaxThreads);
  require_within(kernel + ": the arguments", launch.argument_count, 0, kMaxArguments);
  if (launch.kind == Launch::Kind::kCheck)
    require_within(kernel + ": an element's parts", launch.check.components, 1, kMaxArgumentBytes);
  require_within(kernel + ": a block's z", launch.threads.z, 1, kMaxBlockZ);
  if (launch.kind == Launch::Kind::kCooperative && launch.blocks.x == kAllThatFit) return;
  require_within(kernel + ": the grid's x", launch.blocks.x, 1, kMaxGridX);
  require_within(kernel + ": the grid's y", launch.blocks.y, 1, kMaxGridYZ);
  require_within(kernel + ": the grid's z", launch.blocks.z, 1, kMaxGridYZ);
}

}  // namespace kernelscope::live
