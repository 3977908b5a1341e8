// Runs a live file's PTX on the emulator. Nothing of the file becomes code for the host, and its kernels can reach only
// the arrays that they are given.
#include <fmt/core.h>

#include "app/core/emulation.h"
#include "app/live/module.h"
#include "emulator/program.h"

namespace kernelscope::live {
namespace {

/// Lets kernels use some of the host's memory for as long as it lives.
class Lending {
 public:
  Lending(emulator::Memory& memory, std::span<const NamedMemory> arrays) : memory_(&memory) {
    for (const auto& [name, bytes] : arrays) {
      if (bytes.data() != nullptr && memory.register_host(bytes, name.c_str()))
        lent_.push_back(std::bit_cast<Word>(bytes.data()));
    }
  }
  ~Lending() {
    for (const Word address : lent_) memory_->release(address);
  }
  Lending(const Lending&) = delete;
  Lending& operator=(const Lending&) = delete;

 private:
  emulator::Memory* memory_;
  std::vector<Word> lent_;
};

std::vector<emulator::ptx::Module> parsed(const Binary& binary) {
  std::vector<emulator::ptx::Module> modules;
  modules.push_back(emulator::ptx::parse(binary.ptx));
  return modules;
}

class EmulatedModule final : public Module {
 public:
  explicit EmulatedModule(const Binary& binary)
      : machine_(emulator_options().settings()), program_(machine_, parsed(binary)) {
    machine_.print = [this](std::string_view text) { printed_ += text; };
    for (const CompiledKernel& kernel : binary.kernels) kernels_[address_of(kernel.tag_symbol)] = kernel;
  }

  void set_variable(const std::string& symbol, std::span<const std::byte> value) override {
    std::ranges::copy(value, machine_.memory.resolve(address_of(symbol), value.size(), "a parameter"));
  }

  void call(const char* entry, void* record, std::span<const NamedMemory> arrays) override {
    const auto bytes = std::as_bytes(std::span(&record, 1));
    run(entry, entry == std::string_view("ks_plan") ? "plan()" : "a parameter's declaration",
        {.parameters = {bytes.begin(), bytes.end()}}, arrays);
  }

  void launch(const Launch& launch, std::span<const NamedMemory> arrays) override {
    // The arguments lie as CUDA lays out a kernel's parameters, each aligned as its type asks.
    const auto bytes = std::as_bytes(std::span(launch.arguments));
    run(kernels_.at(launch.kernel).symbol, launch.label[0] != 0 ? launch.label : kernel_name(launch),
        {.grid = {launch.blocks.x, launch.blocks.y, launch.blocks.z},
         .block = {launch.threads.x, launch.threads.y, launch.threads.z},
         .dynamic_shared_bytes = launch.shared_bytes,
         .parameters = {bytes.begin(), bytes.end()},
         .is_cooperative = launch.kind == Launch::Kind::kCooperative},
        arrays);
  }

  [[nodiscard]] std::optional<std::string> fault() const override { return std::nullopt; }  // a launch throws its own
  [[nodiscard]] std::string kernel_name(const Launch& launch) const override { return kernels_.at(launch.kernel).name; }
  [[nodiscard]] std::optional<Resources> resources(const Launch& /*launch*/) const override { return std::nullopt; }
  void set_cancelled(bool is_cancelled) override { is_cancelled_ = is_cancelled; }
  std::string take_printed() override { return std::exchange(printed_, {}); }

 private:
  [[nodiscard]] Word address_of(const std::string& symbol) const {
    const emulator::Program::Symbol* found = program_.find(symbol);
    if (found == nullptr) throw InputError("the compiled file has no variable " + symbol);
    return found->address;
  }

  void run(const std::string& symbol, const std::string& name, emulator::Launch launch,
           std::span<const NamedMemory> arrays) {
    try {
      const emulator::Kernel& kernel = program_.kernel(symbol);
      if (launch.is_cooperative && launch.grid[0] == kAllThatFit) {
        const int resident = machine_.card.resident_blocks(emulator::volume_of(launch.block),
                                                           kernel.static_shared_bytes + launch.dynamic_shared_bytes, 0);
        launch.grid = {static_cast<unsigned>(std::max(resident * machine_.card.multiprocessors, 1)), 1, 1};
      }
      launch.cancel = &is_cancelled_;
      const Lending lending(machine_.memory, arrays);
      emulator::run(machine_, kernel, launch);
    } catch (emulator::Fault& fault) {
      if (fault.finding.kind == emulator::Finding::Kind::kBadLaunch)
        throw InputError(name + ": " + fault.finding.message);
      fault.finding.kernel = name;
      throw EmulatedFault(fault.finding.text());
    } catch (const emulator::Unsupported& error) {
      throw Unavailable(error.what());
    }
  }

  emulator::Machine machine_;
  emulator::Program program_;
  std::map<Word, CompiledKernel> kernels_;  // by the address of the tag
  std::atomic<bool> is_cancelled_ = false;
  std::string printed_;
};

}  // namespace

std::unique_ptr<Module> load_on_emulator(const Binary& binary) {
  try {
    return std::make_unique<EmulatedModule>(binary);
  } catch (const emulator::Unsupported& error) {
    throw Unavailable(error.what());
  }
}

}  // namespace kernelscope::live
