// The calls that nvcc adds to a program, to register its device code before main. They only take notes: PTX is parsed
// when it is first needed.
#include "emulator/cudart/modules.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "emulator/cudart/cubin.h"
#include "emulator/cudart/fatbin.h"
#include "emulator/cudart/reporting.h"

namespace kernelscope::emulator::cudart {
namespace {

struct ManagedVariable {
  void** host_pointer;
  std::string symbol;
};

/// The device code of one source file or, after -rdc=true, of all that were linked.
struct Binary {
  const void* wrapper;
  std::vector<ManagedVariable> managed{};
  bool host_uses_managed = false;
};

struct Registered {
  const Binary* binary;
  std::string symbol;
};

struct Registry {
  std::deque<Binary> binaries;
  std::map<const void*, Registered> functions;
  std::map<const void*, Registered> variables;
};

Registry& registry() {
  static Registry& one = *new Registry;  // outlasts every reset
  return one;
}

struct LoadedBinary {
  std::unique_ptr<Program> program;
  std::map<std::string, int> registers;
  int architecture = 0;
  std::unique_ptr<Program> unoptimized{};
};

struct Loaded {
  std::map<const Binary*, LoadedBinary> binaries;
  std::map<const void*, Function> functions;
  std::map<const void*, Word> managed_variables;  // host code names these by their real addresses
};

Binary& binary_of(void** handle) { return *reinterpret_cast<Binary*>(handle); }

Word variable_address(const Program& program, const std::string& symbol) {
  const Program::Symbol* found = program.find(symbol);
  return found != nullptr && found->variable != nullptr ? found->address : 0;
}

LoadedBinary& load(const Binary& binary) {
  LoadedBinary& loaded = device_state<Loaded>().binaries[&binary];
  if (loaded.program) return loaded;
  const DeviceCode code = device_code_for(binary.wrapper, machine().card.architecture);
  require(!code.ptx.empty(), cudaErrorNoKernelImageForDevice);
  std::vector<ptx::Module> modules(code.ptx.size());
  std::ranges::transform(code.ptx, modules.begin(), ptx::parse);
  loaded = {.program = std::make_unique<Program>(machine(), std::move(modules)),
            .registers = register_counts(code.cubin),
            .architecture = code.cubin.empty() ? machine().card.architecture : code.cubin_architecture};
  for (const auto& [host_pointer, symbol] : binary.managed) {
    const Word address = variable_address(*loaded.program, symbol);
    if (address == 0) continue;
    *host_pointer = pointer_to(address);
    device_state<Loaded>().managed_variables[*host_pointer] = address;
  }
  return loaded;
}

const Registered& registered_function(const void* host_function) {
  const auto found = registry().functions.find(host_function);
  require(found != registry().functions.end(), cudaErrorInvalidDeviceFunction);
  return found->second;
}

cudaFuncAttributes attributes_of(const Kernel& kernel, const ptx::Module& module, int registers, int architecture) {
  cudaFuncAttributes attributes{};
  attributes.sharedSizeBytes = kernel.static_shared_bytes;
  for (const ptx::Variable& variable : module.variables)
    attributes.constSizeBytes += variable.space == Space::kConst ? variable.bytes : 0;
  attributes.localSizeBytes = kernel.functions.front().frame_bytes;
  auto threads = static_cast<int>(std::min<Word>(kernel.max_threads, kMaxBlockThreads));
  while (threads > kWarpSize && machine().card.resident_blocks(threads, 0, registers) == 0)
    threads = (threads - 1) / kWarpSize * kWarpSize;
  attributes.maxThreadsPerBlock = threads;
  attributes.numRegs = registers;
  attributes.ptxVersion = module.target;
  attributes.binaryVersion = architecture;
  attributes.maxDynamicSharedSizeBytes =
      std::max(kDefaultSharedBytes - static_cast<int>(kernel.static_shared_bytes), 0);
  attributes.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  return attributes;
}

}  // namespace

Function& function_at(const void* host_function) {
  std::map<const void*, Function>& functions = device_state<Loaded>().functions;
  if (const auto known = functions.find(host_function); known != functions.end()) return known->second;
  const auto& [binary, symbol] = registered_function(host_function);
  LoadedBinary& loaded = load(*binary);
  const Program::Symbol* found = loaded.program->find(symbol);
  require(found != nullptr, cudaErrorNoKernelImageForDevice);
  const Kernel& kernel = loaded.program->kernel(symbol);
  return functions[host_function] = {
             &kernel, attributes_of(kernel, *found->module, loaded.registers[symbol], loaded.architecture)};
}

Program* unoptimized_program(const void* host_function) {
  if (request().unoptimized_folder.empty()) return nullptr;
  LoadedBinary& loaded = load(*registered_function(host_function).binary);
  if (loaded.unoptimized) return loaded.unoptimized.get();
  std::vector<ptx::Module> modules;
  std::error_code ignored;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(request().unoptimized_folder, ignored)) {
    if (file.extension() != ".ptx") continue;
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    modules.push_back(ptx::parse(text.str()));
  }
  loaded.unoptimized = std::make_unique<Program>(machine(), std::move(modules), loaded.program.get());
  return loaded.unoptimized.get();
}

const std::string& symbol_of(const void* host_function) { return registered_function(host_function).symbol; }

Region variable_at(const void* host_variable) {
  Word address = 0;
  if (const auto found = registry().variables.find(host_variable); found != registry().variables.end()) {
    address = variable_address(*load(*found->second.binary).program, found->second.symbol);
  } else if (device_state<Loaded>().managed_variables.contains(host_variable)) {
    address = address_of(host_variable);
  }
  require(address != 0, cudaErrorInvalidSymbol);
  return *machine().memory.find(address);
}

void reload_managed_variables() {
  for (const Binary& binary : registry().binaries) {
    if (binary.host_uses_managed) load(binary);
  }
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  Binary* binary = nullptr;
  api([&] { binary = &registry().binaries.emplace_back(Binary{wrapper}); }, AfterFault::kRuns);
  return reinterpret_cast<void**>(binary);
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

/// This is itself an exit handler, and those that run after it may still launch kernels. So the binary stays.
void __cudaUnregisterFatBinary(void** /*handle*/) {}

void __cudaRegisterFunction(void** handle, const char* host_function, char* /*device_function*/, const char* symbol,
                            int /*thread_limit*/, uint3* /*thread*/, uint3* /*block*/, dim3* /*block_size*/,
                            dim3* /*grid_size*/, int* /*warp_size*/) {
  api(
      [&] {
        registry().functions[host_function] = {&binary_of(handle), symbol};
        // A library that was unloaded may have had a kernel at the same address.
        device_state<Loaded>().functions.erase(host_function);
      },
      AfterFault::kRuns);
}

void __cudaRegisterVar(void** handle, char* host_variable, char* /*device_address*/, const char* symbol,
                       int /*is_extern*/, size_t /*bytes*/, int /*is_constant*/, int /*is_global*/) {
  api([&] { registry().variables[host_variable] = {&binary_of(handle), symbol}; }, AfterFault::kRuns);
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char* /*device_address*/, const char* symbol,
                              int /*is_extern*/, size_t /*bytes*/, int /*is_constant*/, int /*is_global*/) {
  api([&] { binary_of(handle).managed.push_back({host_pointer, symbol}); }, AfterFault::kRuns);
}

/// Host code calls this before it first touches a __managed__ variable, and goes on whatever the result is.
char __cudaInitModule(void** handle) {
  const cudaError_t result = api(
      [&] {
        if (handle == nullptr)
          throw Unsupported("a __managed__ variable is used before its file's device code is registered");
        Binary& binary = binary_of(handle);
        if (device_code_for(binary.wrapper, machine().card.architecture).ptx.empty())
          throw Unsupported("the program has no uncompressed PTX for this card, which its __managed__ variables need");
        load(binary);
        binary.host_uses_managed = true;
      },
      AfterFault::kRuns);
  return static_cast<char>(result == cudaSuccess);
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return api([&] { deref(address) = pointer_to(variable_at(symbol).address); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api([&] { deref(bytes) = variable_at(symbol).size; });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
