#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/ui/dialog.h"

namespace kernelscope {

/// Asks for a path, by typing or by browsing.
class FileDialog final : public Dialog {
 public:
  /// An extension, and the command that saves a file with it.
  struct Format {
    std::string extension;
    Command::Kind answer;
  };

  FileDialog() : Dialog("file dialog") {}

  void ask_to_open() { ask({}, ""); }
  /// A name with no extension gets the first format's.
  void ask_to_save(const std::vector<Format>& formats, const std::string& stem) {
    ask(formats, stem + formats.front().extension);
  }

 private:
  struct Entry {
    bool is_file = false;  // first, so that folders sort first
    std::string name;

    auto operator<=>(const Entry&) const = default;
  };

  [[nodiscard]] bool is_saving() const { return !formats_.empty(); }
  void ask(std::vector<Format> formats, const std::string& name);
  void enter(const std::filesystem::path& folder);
  void draw_entries();
  void draw_formats();
  void draw_contents(const Status& status, Commands& commands) override;
  bool accept(const Status& status, Commands& commands) override;

  std::vector<Format> formats_;
  std::filesystem::path folder_ = ".";
  std::filesystem::path to_replace_;  // an existing file that the user has been warned of
  std::string warning_;
  std::vector<Entry> entries_;
};

}  // namespace kernelscope
