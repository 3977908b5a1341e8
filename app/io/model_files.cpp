#include "app/io/model_files.h"

#include <assimp/MemoryIOWrapper.h>
#include <fmt/format.h>

#include <set>
#include <span>

#include "app/io/file.h"
#include "app/io/ply.h"
#include "app/io/text.h"
#include "app/io/wavefront.h"

namespace kernelscope {
namespace {

constexpr std::size_t kLargestMtl = 256 * kMebibyte;

std::string tidy_model(std::string_view bytes, std::string_view extension) {
  if (extension == ".obj") return tidy_obj(bytes);
  if (extension == ".ply") return tidy_ply(bytes);
  const bool is_binary_stl = bytes.find('\0') != std::string_view::npos;
  return is_binary_stl ? std::string(bytes) : lower_case(bytes);
}

/// Assimp deletes it. The text must outlive it.
Assimp::IOStream* stream_of(std::string_view text) {
  return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
}

}  // namespace

ModelFiles::ModelFiles(const std::filesystem::path& path, std::string_view bytes, std::vector<std::string>& warnings)
    : path_(path.string()), model_(tidy_model(bytes, extension_of(path))), warnings_(&warnings) {}

Assimp::IOStream* ModelFiles::Open(const char* path, const char* /*mode*/) {
  if (path == path_) return stream_of(model_);
  if (!Exists(path)) return nullptr;
  const std::size_t start = materials_.size();
  try {
    const std::string bytes = read_file(path, kLargestMtl);
    materials_ += naming_file(path, [&] { return tidy_mtl(bytes); });
  } catch (const InputError& error) {
    warnings_->push_back(fmt::format("its material file is left out: {}", error.what()));
  }
  // Assimp has read one MTL before it opens the next.
  return stream_of(std::string_view(materials_).substr(start));
}

void ModelFiles::note_undefined_materials(const aiScene& imported) const {
  constexpr std::string_view kDefines = "newmtl ";
  std::set<std::string_view> defined{AI_DEFAULT_MATERIAL_NAME};
  for (const std::string_view line : split_lines(materials_)) {
    if (line.starts_with(kDefines)) defined.insert(line.substr(kDefines.size()));
  }
  std::vector<std::string> undefined;
  for (const aiMaterial* material : std::span(imported.mMaterials, imported.mNumMaterials)) {
    const aiString name = material->GetName();
    if (!defined.contains(name.C_Str())) undefined.emplace_back(name.C_Str());
  }
  if (undefined.empty()) return;
  warnings_->push_back(fmt::format("no MTL file defines its material {:?}{}", undefined.front(),
                                   undefined.size() > 1 ? fmt::format(", nor {} more", undefined.size() - 1) : ""));
}

}  // namespace kernelscope
