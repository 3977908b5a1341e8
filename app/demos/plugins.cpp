#include "app/demos/plugins.h"

#include <fmt/core.h>

#include <map>

#include "app/demos/demo_table.h"
#include "app/os/file.h"
#include "app/os/inputs.h"
#include "app/os/shared_library.h"
#include "kernelscope/plugin.h"

namespace kernelscope {
namespace {

std::map<std::string, std::filesystem::path>& plugins_by_demo() {
  static std::map<std::string, std::filesystem::path> plugins;
  return plugins;
}

/// It is never unloaded, since its demos' code and its CUDA runtime must last to the very end.
const SharedLibrary& open_for_good(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) throw InputError("there is no such file");
  try {
    // Symbols are bound lazily, so that a plugin built for another version loads far enough to report its version.
    return *new SharedLibrary(path, SharedLibrary::Binding::kLazy);
  } catch (const Unavailable& error) {
    const std::string_view why =
        std::string_view(error.what())
            .substr(std::string_view(error.what()).starts_with(path.string()) ? path.string().size() + 2 : 0);
    throw InputError(fmt::format("is no plugin for this kernelscope: {}", why));
  }
}

}  // namespace

void load_plugin(const std::filesystem::path& path) {
  naming_file(path, [&] {
    const std::filesystem::path whole = std::filesystem::absolute(path);
    note_input(whole);
    const SharedLibrary& library = open_for_good(whole);
    const auto* version = static_cast<const int*>(library.address_of("kernelscope_interface_version"));
    if (version != nullptr && *version != kInterfaceVersion) {
      throw InputError(
          fmt::format("is a plugin for interface version {}, and this kernelscope has version {}; build it again",
                      *version, kInterfaceVersion));
    }
    if (version == nullptr || library.address_of("kernelscope_demos") == nullptr) {
      throw InputError("is a library, but no plugin: it lacks KERNELSCOPE_PLUGIN(...)");
    }
    std::vector<DemoInfo> demos;
    library.find<void(std::vector<DemoInfo>&)>("kernelscope_demos")(demos);
    for (const DemoInfo& demo : demos) {
      add_demo(demo);
      plugins_by_demo()[demo.name] = whole;
    }
  });
}

std::filesystem::path plugin_of(const DemoInfo& demo) {
  return plugins_by_demo().contains(demo.name) ? plugins_by_demo().at(demo.name) : "";
}

bool has_plugins() { return !plugins_by_demo().empty(); }

}  // namespace kernelscope
