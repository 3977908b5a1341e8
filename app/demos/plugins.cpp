#include "app/demos/plugins.h"

#include <fmt/core.h>

#include "app/demos/demo_table.h"
#include "app/os/file.h"
#include "app/os/inputs.h"
#include "app/os/shared_library.h"
#include "kernelscope/plugin.h"

namespace kernelscope {
namespace {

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
    for (DemoInfo& demo : demos) {
      demo.plugin = whole;
      add_demo(std::move(demo));
    }
  });
}

}  // namespace kernelscope
