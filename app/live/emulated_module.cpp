// Runs a live file's PTX on the emulator. Nothing of the file becomes code for the host, and its kernels can reach only
// the arrays that they are given.
#include <fmt/core.h>

#include "app/core/emulation.h"
#include "app/live/module.h"
#include "emulator/analysis/analyzer.h"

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

std::vector<emulator::ptx::Module> parsed(const std::string& ptx, const std::vector<std::string>& built_in_files) {
  std::vector<emulator::ptx::Module> modules;
  modules.push_back(emulator::ptx::parse(ptx));
  // NVRTC takes a bare name to be that of a file in the working folder.
  for (auto& [number, file] : modules[0].files) {
    const std::string name = std::filesystem::path(file).filename();
    if (std::ranges::count(built_in_files, name) > 0) file = name;
  }
  return modules;
}

emulator::Settings settings_for(const Binary& binary) {
  emulator::Settings settings = emulator_options().settings();
  settings.architecture = binary.architecture;
  return settings;
}

class EmulatedModule final : public Module {
 public:
  explicit EmulatedModule(const Binary& binary)
      : machine_(settings_for(binary)),
        program_(machine_, parsed(binary.ptx, binary.built_in_files)),
        built_in_files_(binary.built_in_files) {
    machine_.print = [this](std::string_view text) { printed_ += text; };
    for (const CompiledKernel& kernel : binary.kernels) kernels_[address_of(kernel.tag_symbol)] = kernel;
  }

  void set_variable(const std::string& symbol, std::span<const std::byte> value) override {
    std::ranges::copy(value, machine_.memory.resolve(address_of(symbol), value.size(), "a parameter"));
  }

  void call(const char* entry, void* record, std::span<const NamedMemory> arrays) override {
    const auto bytes = std::as_bytes(std::span(&record, 1));
    run(entry, entry == std::string_view("ks_plan") ? "plan()" : "a parameter's declaration",
        {.parameters = {bytes.begin(), bytes.end()}}, arrays, false);
  }

  void launch(const Launch& launch, std::span<const NamedMemory> arrays) override {
    // The arguments lie as CUDA lays out a kernel's parameters, each aligned as its type asks.
    const auto bytes = std::as_bytes(std::span(launch.arguments));
    run(kernels_.at(launch.kernel).symbol, launch.label[0] != 0 ? launch.label : kernel_name(launch),
        {.grid = {launch.blocks.x, launch.blocks.y, launch.blocks.z},
         .block = {launch.threads.x, launch.threads.y, launch.threads.z},
         .dynamic_shared_bytes = launch.shared_bytes,
         .parameters = {bytes.begin(), bytes.end()},
         .is_cooperative = launch.kind == Launch::Kind::kCooperative,
         .registers = kernels_.at(launch.kernel).registers},
        arrays, launch.kind == Launch::Kind::kPlain || launch.kind == Launch::Kind::kCooperative);
  }

  [[nodiscard]] std::optional<std::string> fault() const override { return std::nullopt; }  // a launch throws its own
  [[nodiscard]] std::string kernel_name(const Launch& launch) const override { return kernels_.at(launch.kernel).name; }
  [[nodiscard]] std::optional<Resources> resources(const Launch& /*launch*/) const override { return std::nullopt; }
  void set_cancelled(bool is_cancelled) override { is_cancelled_ = is_cancelled; }
  void set_checking(const Checking& checking) override {
    checking_ = checking;
    if (checking.is_serial) machine_.settings.threads = 1;
    if (!checking.has_timeout) machine_.settings.timeout_seconds = 0;
  }
  std::string take_printed() override { return std::exchange(printed_, {}); }

 private:
  [[nodiscard]] Word address_of(const std::string& symbol) const {
    const emulator::Program::Symbol* found = program_.find(symbol);
    if (found == nullptr) throw InputError("the compiled file has no variable " + symbol);
    return found->address;
  }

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
           std::span<const NamedMemory> arrays, bool is_users) {
    try {
      const emulator::Kernel& kernel = program_.kernel(symbol);
      if (launch.is_cooperative && launch.grid[0] == kAllThatFit) {
        const int resident =
            machine_.card.resident_blocks(emulator::volume_of(launch.block),
                                          kernel.static_shared_bytes + launch.dynamic_shared_bytes, launch.registers);
        launch.grid = {static_cast<unsigned>(std::max(resident * machine_.card.multiprocessors, 1)), 1, 1};
      }
      launch.cancel = cancel_flag();
      const Lending lending(machine_.memory, arrays);
      is_users&& checking_.instructions > 0 ? run_checked(kernel, name, launch)
                                            : emulator::run(machine_, kernel, launch);
    } catch (const emulator::Cancelled&) {
      if (checking_.instructions > 0) report(name);
      throw;
    } catch (emulator::Fault& fault) {
      if (fault.finding.kind != emulator::Finding::Kind::kBadLaunch) report(name, fault.finding);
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
  std::vector<std::string> built_in_files_;
  std::unique_ptr<emulator::Program> unoptimized_;
  emulator::Analyzer analyzer_{machine_};
  Checking checking_;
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
