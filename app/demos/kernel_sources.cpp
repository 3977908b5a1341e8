#include "app/demos/kernel_sources.h"

#include <algorithm>
#include <array>
#include <map>

#include "app/core/embedded.h"
#include "app/demos/plugins.h"

namespace kernelscope {
namespace {

struct MainFiles {
  std::string_view demo;
  std::string_view simple;
  std::string_view tuned;
};

// Every other demo has NAME.cu and NAME_tuned.cu.
constexpr auto kMainFiles = std::to_array<MainFiles>({{"nbody", "direct_sum.cu", "direct_sum_tuned.cu"},
                                                      {"isosurface", "marcher.cu", "signs_tuned.cu"},
                                                      {"fusion", "voxel_map.cu", "fusion_tuned.cu"},
                                                      {"ode", "step_batch.cu", "step_batch_tuned.cu"},
                                                      {"align", "sweep.cu", "fill_tuned.cu"},
                                                      {"nonce", "search.cu", "search_tuned.cu"},
                                                      {"sort", "radix.cu", "radix_tuned.cu"},
                                                      {"reduce", "reduce.cu", "fold_tuned.cu"}});

std::shared_ptr<const Inspection> built_in_sources(std::string name, Kernel kernel) {
  const bool is_tuned = kernel == Kernel::kTuned;
  const auto* const listed = std::ranges::find(kMainFiles, name, &MainFiles::demo);
  std::ranges::replace(name, '-', '_');
  std::string main_file = name + (is_tuned ? "_tuned.cu" : ".cu");
  if (listed != kMainFiles.end()) main_file = is_tuned ? listed->tuned : listed->simple;

  Inspection inspection;
  for (const std::string_view path : embedded_names("kernels/" + name + "/"))
    inspection.files.push_back({path, std::string(embedded_file(path))});
  if (inspection.files.empty()) return nullptr;
  std::ranges::stable_sort(inspection.files, {}, [&](const SourceFile& file) {
    return std::pair(file.path.filename() != main_file, file.path.extension() != ".cu");
  });
  return std::make_shared<Inspection>(std::move(inspection));
}

}  // namespace

std::shared_ptr<const Inspection> inspection_of(DemoInstance& demo) {
  if (std::shared_ptr<const Inspection> own = demo.source().inspection()) return own;
  static std::map<std::pair<std::string, Kernel>, std::shared_ptr<const Inspection>> made;
  const auto [entry, is_new] = made.try_emplace({demo.info().name, demo.frame().kernel});
  if (is_new && plugin_of(demo.info()).empty()) entry->second = built_in_sources(demo.info().name, demo.frame().kernel);
  return entry->second;
}

}  // namespace kernelscope
