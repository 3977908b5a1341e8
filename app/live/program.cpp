#include "app/live/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "app/live/background_work.h"
#include "app/live/plan_rules.h"
#include "app/live/source_parameters.h"

namespace kernelscope::live {

namespace {

/// Empties some slots at the end of a scope, because the program does not own their memory.
struct SlotReset {
  std::span<std::span<std::byte>> slots;

  ~SlotReset() { std::ranges::fill(slots, std::span<std::byte>()); }
};

Word slot_of(Word placeholder) { return (placeholder - kFirstPlaceholder) / kSlotSpan; }

/// The shape that a failed check uses to say where a value is.
std::vector<std::size_t> shape_of_check(const CheckTerms& terms) {
  const std::size_t columns = terms.width > 0 ? terms.width : terms.columns;
  std::vector<std::size_t> shape{terms.count};
  if (columns > 0 && terms.count % columns == 0) shape = {terms.count / columns, columns};
  if (terms.components > 1) shape.push_back(terms.components);
  return shape;
}

}  // namespace

Program::Program(Device device, const Binary& binary, bool is_guarded)
    : device_(device),
      module_(device.is_gpu() ? load_on_gpu(device, binary) : load_on_emulator(binary, is_guarded)),
      records_(device, std::max(sizeof(Plan), sizeof(Declarations))) {
  if (is_guarded) guard_.emplace(device, *module_, binary);
  const auto declare = [this] { call(kDeclareTag, std::vector{NamedMemory{"the parameters", records_.span()}}); };
  if (device.is_gpu()) {
    declare();
  } else if (BackgroundWork work(*module_, declare); work.finishes_within(std::chrono::seconds(2))) {
    work.finish();
  } else {
    throw InputError("working out the parameters' defaults and ranges does not end");
  }
  const auto all = std::make_unique<Declarations>();
  copy_bytes(device, all.get(), records_.data(), sizeof(Declarations));
  if (all->count < 0 || all->count > kMaxParameters)
    throw InputError(fmt::format("a file may have {} parameters at most", kMaxParameters));
  declared_.assign(all->parameters, all->parameters + all->count);
  for (Declared& each : declared_) {
    terminate_strings(each);
    require_valid(each);
  }
}

void Program::set_timeout(double seconds) {
  if (guard_) guard_->set_timeout(seconds);
}

void Program::set_checking(const Checking& checking) {
  report_ = checking.report;
  module_->set_checking(checking);
}

void Program::finish() {
  const std::optional<emulator::Finding> finding = guard_ ? guard_->finish() : std::nullopt;
  if (!finding) return;
  if (report_) report_({.findings = {*finding}});
  throw CaughtFault(finding->text());
}

void Program::submit(const Launch& launch, std::span<const NamedMemory> arrays) {
  if (guard_ && guard_->is_full()) finish();
  guard_ ? guard_->launch(launch, arrays) : module_->launch(launch, arrays, nullptr);
}

void Program::call(Word entry, std::span<const NamedMemory> arrays) {
  Launch launch = entry_launch(entry);
  launch.argument_count = 1;
  const auto records = std::bit_cast<Word>(records_.data());
  std::memcpy(launch.arguments, &records, sizeof(records));
  submit(launch, arrays);
  finish();
}

std::vector<NamedMemory> Program::input_arrays() const {
  std::size_t values = inputs_.array_axes > 0 ? 1 : 0;
  for (const int axis : std::span(inputs_.array_shape, inputs_.array_axes)) values *= axis;
  const std::size_t pixels = static_cast<std::size_t>(inputs_.input_pitch) * inputs_.input_height;
  return {{"frame.input", {static_cast<std::byte*>(inputs_.input), pixels * sizeof(Rgba8)}},
          {"frame.array", std::as_writable_bytes(std::span(const_cast<float*>(inputs_.array), values))}};
}

void Program::restart() {
  launches_.clear();
  checks_.clear();
  fills_.clear();
  slots_ = {};
  states_.clear();
  frames_ = 0;
}

void Program::run_planner(const PlanInputs& inputs) {
  struct {
    PlanInputs inputs;
    Outline outline;
  } head{inputs, {}};
  static_assert(offsetof(decltype(head), outline) == offsetof(Plan, outline));
  head.inputs.index = frames_;
  copy_bytes(device_, records_.data(), &head, sizeof(head));
  inputs_ = inputs;
  std::vector<NamedMemory> arrays = input_arrays();
  arrays.push_back({"the plan", records_.span()});
  call(kPlanTag, arrays);
  copy_bytes(device_, &head, records_.data(), sizeof(head));
  terminate_strings(head.outline);
  require_valid(head.outline);
  outline_ = head.outline;
}

bool Program::resizes_state() const {
  return std::ranges::any_of(std::span(outline_.states, outline_.state_count), [&](const State& state) {
    return states_.contains(state.name) && states_.at(state.name).size() != state.bytes;
  });
}

void Program::plan(PlanInputs inputs) {
  launches_.clear();
  checks_.clear();
  fills_.clear();
  run_planner(inputs);
  if (resizes_state()) {
    restart();
    run_planner(inputs);
  }
  std::vector<Launch> planned(outline_.launch_count);
  copy_bytes(device_, planned.data(), records_.data() + offsetof(Plan, launches), planned.size() * sizeof(Launch));
  for (Launch& launch : planned) {
    terminate_strings(launch);
    require_valid(launch, name_of(launch));
  }
  slots_ = {};
  for (int i = 0; i < outline_.state_count; ++i) {
    const State& state = outline_.states[i];
    slots_.at(kFirstStateSlot + i) = states_.try_emplace(state.name, device_, state.bytes).first->second.span();
  }
  for (const Launch& launch : planned) {
    switch (launch.kind) {
      case Launch::Kind::kCheck: checks_.push_back(launch); break;
      case Launch::Kind::kFill: fills_.push_back(launch); break;
      default: launches_.push_back(launch);
    }
  }
}

std::optional<std::span<std::byte>> Program::resolve_placeholder(Word word) const {
  constexpr std::int64_t kSlack = 1 << 24;  // a pointer may lie somewhat outside its array, as one to a halo does
  const Word slot = slot_of(word);
  if (slot >= slots_.size()) return std::nullopt;
  const std::span<std::byte> memory = slots_.at(slot);
  const auto offset = static_cast<std::int64_t>((word % kSlotSpan) - (kSlotSpan / 2));
  if (offset < -kSlack || offset > std::ssize(memory) + kSlack) return std::nullopt;
  return std::span(memory.data() + offset, offset < 0 ? 0 : std::max<std::int64_t>(std::ssize(memory) - offset, 0));
}

std::vector<NamedMemory> Program::all_arrays() const {
  constexpr std::array<const char*, kFirstStateSlot> kNames{"what is shown", "the result", "the check's indices",
                                                            "the check's values"};
  std::vector<NamedMemory> arrays = input_arrays();
  for (int slot = 0; slot < kFirstStateSlot; ++slot) arrays.push_back({kNames.at(slot), slots_.at(slot)});
  for (int i = 0; i < outline_.state_count; ++i)
    arrays.push_back({fmt::format("the state '{}'", outline_.states[i].name), slots_.at(kFirstStateSlot + i)});
  return arrays;
}

Launch Program::resolved(Launch launch, std::span<NamedMemory> arrays) const {
  for (NamedMemory& array : arrays) array.argument_words = 0;
  const std::span<NamedMemory> of_slots = arrays.last(kFirstStateSlot + outline_.state_count);
  for (Word words = launch.pointer_words; words != 0; words &= words - 1) {
    unsigned char* place = launch.arguments + (sizeof(Word) * std::countr_zero(words));
    Word word = 0;
    std::memcpy(&word, place, sizeof(word));
    const auto memory = resolve_placeholder(word);
    if (!memory) continue;
    if (slot_of(word) < of_slots.size()) of_slots[slot_of(word)].argument_words |= words & -words;
    word = std::bit_cast<Word>(memory->data());
    std::memcpy(place, &word, sizeof(word));
  }
  return launch;
}

void Program::launch(std::span<std::byte> canvas, const Around& around) {
  fill(canvas);
  launch_kernels(canvas, around);
}

void Program::fill(std::span<std::byte> canvas) {
  if (!fills_.empty()) for_each_launch(fills_, canvas, {}, std::bind_front(&Program::submit, this));
}

void Program::for_each_launch(std::span<const Launch> launches, std::span<std::byte> canvas, const Around& around,
                              const Visit& visit) {
  const SlotReset reset{std::span(slots_).first(kCanvasSlot + 1)};
  slots_[kCanvasSlot] = canvas;
  std::vector<NamedMemory> arrays = all_arrays();
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const auto make = [&] { visit(resolved(launches[i], arrays), arrays); };
    around ? around(i, make) : make();
  }
}

void Program::launch_kernels(std::span<std::byte> canvas, const Around& around) {
  for_each_launch(launches_, canvas, around, std::bind_front(&Program::submit, this));
  if (!launches_.empty() || !fills_.empty()) ++frames_;
}

void Program::launch_unguarded(std::span<std::byte> canvas, const Around& around) {
  for_each_launch(launches_, canvas, around,
                  [this](const Launch& launch, auto arrays) { module_->launch(launch, arrays, nullptr); });
  if (guard_) guard_->expect_unguarded(launches_.size());
}

std::optional<std::vector<std::span<std::byte>>> Program::written_memory(std::span<std::byte> canvas) {
  std::vector<std::span<std::byte>> all;
  bool is_known = true;
  for_each_launch(launches_, canvas, {}, [&](const Launch& launch, auto arrays) {
    is_known = is_known && guard_ && guard_->add_written(launch, arrays, all);
  });
  return is_known ? std::optional(std::move(all)) : std::nullopt;
}

void Program::silence() {
  constexpr int kNone = 0;
  module_->set_variable(variable_symbol("ks_prints_left"), std::as_bytes(std::span(&kNone, 1)));
}

void Program::check(std::span<std::byte> canvas, std::size_t budget, Checks& checks) {
  constexpr unsigned kThreads = 64;
  silence();
  const SlotReset reset{std::span(slots_).first(kFirstStateSlot)};
  slots_[kCanvasSlot] = canvas;
  for (std::size_t number = 1; Launch launch : checks_) {
    const CheckTerms terms = launch.check;
    std::vector<std::size_t> indices = checks.pick(terms.count, budget);
    const std::size_t picked = indices.size();
    indices.insert(indices.begin(), picked);
    const FencedMemory on_device(device_, std::as_bytes(std::span(indices)));
    std::vector<std::array<double, 2>> pairs(picked * terms.components);
    const FencedMemory paired(device_, std::span(pairs).size_bytes());
    slots_[kIndicesSlot] = on_device.span();
    slots_[kPairsSlot] = paired.span();
    launch.blocks.x = static_cast<unsigned>((picked / kThreads) + 1);
    launch.threads.x = kThreads;
    std::vector<NamedMemory> arrays = all_arrays();
    submit(resolved(launch, arrays), arrays);
    finish();
    copy_bytes(device_, pairs.data(), paired.data(), paired.size());

    Comparison comparison{.shape = shape_of_check(terms), .is_picture = terms.width > 0};
    comparison.elements.assign(indices.begin() + 1, indices.end());
    for (const auto& [actual, expected] : pairs) comparison.add(actual, expected);
    const std::string name = terms.width > 0 ? "pixels" : "values";
    checks.compare(checks_.size() > 1 ? fmt::format("check {}, {}", number++, name) : name, std::move(comparison),
                   terms.tolerance);
  }
}

std::optional<Array> Program::result(std::span<std::byte> canvas) {
  if (outline_.result == 0) return std::nullopt;
  Array array;
  double count = 1;
  for (const int axis : outline_.result_shape) {
    if (axis == 0 && !array.shape.empty()) break;
    if (axis < 0) throw InputError("the shape given to result() has a negative size");
    array.shape.push_back(axis);
    count *= static_cast<double>(array.shape.back());
  }
  const std::size_t output_floats = std::size_t{4} * outline_.width * outline_.height;
  // The easy form keeps its colors unrounded only when they are wanted.
  const FencedMemory unrounded(device_, outline_.is_easy_form ? output_floats * sizeof(float) : 0);
  const SlotReset reset{std::span(slots_).first(kFirstStateSlot)};
  slots_[kUnroundedSlot] = unrounded.span();
  silence();
  if (outline_.is_easy_form) launch(canvas);
  finish();
  slots_[kCanvasSlot] = canvas;
  const std::optional<std::span<std::byte>> memory = resolve_placeholder(outline_.result);
  if (!memory || count * sizeof(float) > static_cast<double>(memory->size())) {
    throw InputError("the shape given to result() does not fit into its array");
  }
  array.values.resize(static_cast<std::size_t>(count));
  copy_bytes(device_, array.values.data(), memory->data(), array.values.size() * sizeof(float));
  return array;
}

}  // namespace kernelscope::live
