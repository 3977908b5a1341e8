// Runs a live file's PTX on the emulator. Nothing of the file becomes code for the host, and its kernels can reach only
// the arrays that they are given.

#include "app/core/emulation.h"
#include "app/live/module.h"
#include "emulator/analysis/analyzer.h"

namespace kernelscope::live {
namespace {

/// Registers arrays of host memory with the emulator for as long as it lives, so that kernels can use them.
class HostRegistration {
 public:
  HostRegistration(emulator::Memory& memory, std::span<const NamedMemory> arrays) : memory_(&memory) {
    for (const auto& [name, bytes, words] : arrays) {
      if (bytes.data() != nullptr && memory.register_host(bytes, name.c_str()))
        registered_.push_back(std::bit_cast<Word>(bytes.data()));
    }
  }
  ~HostRegistration() {
    for (const Word address : registered_) memory_->release(address);
  }
  HostRegistration(const HostRegistration&) = delete;
  HostRegistration& operator=(const HostRegistration&) = delete;

 private:
  emulator::Memory* memory_;
  std::vector<Word> registered_;
};

std::vector<emulator::ptx::Module> parsed(const std::string& ptx, const std::vector<std::string>& built_in_files) {
  std::vector<emulator::ptx::Module> modules;
  modules.push_back(parse_ptx(ptx, built_in_files));
  return modules;
}

emulator::Settings settings_for(const Binary& binary) {
  emulator::Settings settings = emulator_options().settings();
  settings.architecture = binary.architecture;
  return settings;
}

class EmulatedModule final : public Module {
 public:
  EmulatedModule(const Binary& binary, bool is_guarded)
      : machine_(settings_for(binary)),
        program_(machine_, parsed(is_guarded ? binary.guarded->ptx : binary.ptx, binary.built_in_files)),
        built_in_files_(binary.built_in_files) {
    machine_.print = [this](std::string_view text) { printed_ += text; };
    machine_.memory.host_pointer_text = "a pointer far outside every array";  // a live file has no host code
    kernels_ = tagged_kernels(binary);
  }

  [[nodiscard]] Word address_of(const std::string& symbol) const override {
    const emulator::Program::Symbol* found = program_.find(symbol);
    if (found == nullptr) throw InputError("the compiled file has no variable " + symbol);
    return found->address;
  }

  [[nodiscard]] std::span<std::byte> memory_at(Word address, std::size_t bytes) const override {
    return {machine_.memory.resolve(address, bytes, "a copy"), bytes};
  }

  void set_variable(const std::string& symbol, std::span<const std::byte> value) override {
    std::ranges::copy(value, memory_at(address_of(symbol), value.size()).data());
  }

  void launch(const Launch& launch, std::span<const NamedMemory> arrays, const GuardedCall* guarded) override {
    // The arguments lie as CUDA lays out a kernel's parameters, each aligned as its type asks.
    const auto bytes = std::as_bytes(std::span(launch.arguments));
    emulator::Launch emulated{.grid = {launch.blocks.x, launch.blocks.y, launch.blocks.z},
                              .block = {launch.threads.x, launch.threads.y, launch.threads.z},
                              .dynamic_shared_bytes = guarded != nullptr ? guarded->shared_bytes : launch.shared_bytes,
                              .parameters = {bytes.begin(), bytes.end()},
                              .is_cooperative = launch.kind == Launch::Kind::kCooperative,
                              .registers = kernel_of(launch).registers};
    if (guarded != nullptr) {
      emulated.parameters.resize(guarded->last_offset);
      std::ranges::copy(guarded->last_parameter, std::back_inserter(emulated.parameters));
    }
    run(guarded != nullptr ? guarded->symbol : kernel_of(launch).symbol, name_of(launch), std::move(emulated), arrays,
        launch.kind == Launch::Kind::kPlain || launch.kind == Launch::Kind::kCooperative);
  }

  [[nodiscard]] std::int64_t spare_shared_bytes(const Launch& launch) override {
    const Word used = program_.kernel(kernel_of(launch).symbol).static_shared_bytes + launch.shared_bytes;
    return machine_.card.max_shared_bytes() - static_cast<std::int64_t>(used);
  }
  void reserve_stack(std::size_t bytes) override { machine_.stack_bytes = std::max<Word>(machine_.stack_bytes, bytes); }
  [[nodiscard]] bool finishes_within(double /*seconds*/) const override { return true; }
  [[nodiscard]] std::optional<std::string> fault() const override { return std::nullopt; }  // a launch throws its own
  [[nodiscard]] const CompiledKernel& kernel_of(const Launch& launch) const override {
    return kernels_.at(launch.kernel);
  }
  [[nodiscard]] std::optional<Resources> resources(const Launch& /*launch*/) const override { return std::nullopt; }
  void set_cancelled(bool is_cancelled) override { is_cancelled_ = is_cancelled; }
  void set_checking(const Checking& checking) override {
    checking_ = checking;
    if (checking.is_serial) machine_.settings.threads = 1;
    if (!checking.has_timeout) machine_.settings.timeout_seconds = 0;
  }
  std::string take_printed() override { return std::exchange(printed_, {}); }

 private:
  emulator::Program* unoptimized() {
    if (unoptimized_ || !checking_.unoptimized.valid()) return unoptimized_.get();
    while (checking_.unoptimized.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready) {
      if (*cancel_flag()) return nullptr;
    }
    if (const std::string& ptx = checking_.unoptimized.get(); !ptx.empty())
      unoptimized_ = std::make_unique<emulator::Program>(machine_, parsed(ptx, built_in_files_), &program_);
    return unoptimized_.get();
  }

  [[nodiscard]] const std::atomic<bool>* cancel_flag() const {
    return checking_.cancel != nullptr ? checking_.cancel : &is_cancelled_;
  }

  void report(const std::string& name, std::optional<emulator::Finding> fault = {}) {
    emulator::Results results = analyzer_.take_results();
    if (fault) results.add(*fault);
    for (emulator::Finding& finding : results.findings) finding.kernel = name;
    for (emulator::KernelProfile& kernel : results.kernels) kernel.name = name;
    if (checking_.report) checking_.report(results);
  }

  void run_checked(const emulator::Kernel& kernel, const std::string& name, emulator::Launch launch) {
    if (checking_.instructions != Checking::kAllBlocks)
      launch.includes = analyzer_.sample_of(kernel, launch, checking_.instructions);
    analyzer_.run(kernel, launch, [this] { return unoptimized(); });
    report(name);
    if (!launch.includes) return;
    launch.includes = std::not_fn(launch.includes);
    emulator::run(machine_, kernel, launch);
  }

  void run(const std::string& symbol, const std::string& name, emulator::Launch launch,
           std::span<const NamedMemory> arrays, bool is_user_kernel) {
    try {
      const emulator::Kernel& kernel = program_.kernel(symbol);
      if (launch.is_cooperative && launch.grid[0] == kAllThatFit) {
        const int resident =
            machine_.card.resident_blocks(emulator::volume_of(launch.block),
                                          kernel.static_shared_bytes + launch.dynamic_shared_bytes, launch.registers);
        launch.grid = {static_cast<unsigned>(std::max(resident * machine_.card.multiprocessors, 1)), 1, 1};
      }
      launch.cancel = cancel_flag();
      const HostRegistration registration(machine_.memory, arrays);
      const bool is_checked = is_user_kernel && checking_.instructions > 0;
      is_checked ? run_checked(kernel, name, launch) : emulator::run(machine_, kernel, launch);
    } catch (const emulator::Cancelled&) {
      if (checking_.instructions > 0) report(name);
      throw;
    } catch (emulator::Fault& fault) {
      if (fault.finding.kind == emulator::Finding::Kind::kBadLaunch)
        throw InputError(name + ": " + fault.finding.message);
      report(name, fault.finding);
      fault.finding.kernel = name;
      throw CaughtFault(fault.finding.text());
    } catch (const emulator::Unsupported& error) {
      throw Unavailable(error.what());
    }
  }

  emulator::Machine machine_;
  emulator::Program program_;
  std::vector<std::string> built_in_files_;
  std::unique_ptr<emulator::Program> unoptimized_;
  emulator::Analyzer analyzer_{machine_};
  Checking checking_;
  std::map<Word, CompiledKernel> kernels_;  // by the address of the tag
  std::atomic<bool> is_cancelled_ = false;
  std::string printed_;
};

}  // namespace

std::unique_ptr<Module> load_on_emulator(const Binary& binary, bool is_guarded) {
  try {
    return std::make_unique<EmulatedModule>(binary, is_guarded);
  } catch (const emulator::Unsupported& error) {
    throw Unavailable(error.what());
  }
}

}  // namespace kernelscope::live
