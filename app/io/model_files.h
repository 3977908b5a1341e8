// The files that Assimp sees while it reads an OBJ, PLY or STL: the model and any MTL files, tidied.
#pragma once

#include <assimp/DefaultIOSystem.h>
#include <assimp/scene.h>

#include <filesystem>
#include <string>
#include <vector>

namespace kernelscope {

class ModelFiles final : public Assimp::DefaultIOSystem {
 public:
  /// An MTL file that cannot be read adds to `warnings`.
  ModelFiles(const std::filesystem::path& path, std::string_view bytes, std::vector<std::string>& warnings);

  Assimp::IOStream* Open(const char* path, const char* mode) override;

  /// Warns if an OBJ uses a material that none of its MTL files defines.
  void note_undefined_materials(const aiScene& imported) const;

 private:
  std::string path_;
  std::string model_;
  std::string materials_;
  std::vector<std::string>* warnings_;
};

}  // namespace kernelscope
