#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "app/ui/command.h"

namespace kernelscope {

/// Asks for a path, by typing or by browsing, and answers with a Command.
class FileDialog {
 public:
  void ask_to_open();
  /// What is saved keeps the extension of `suggested_name`.
  void ask_to_save(Command::Kind answer, const std::string& suggested_name);
  void confirm() { is_confirmed_ = true; }
  void close() { is_open_ = false; }
  [[nodiscard]] bool is_open() const { return is_open_; }
  /// What is typed now would not reach the name yet.
  [[nodiscard]] bool awaits_focus() const { return frames_to_focus_ > 0; }

  void draw(Commands& commands);

 private:
  struct Entry {
    bool is_file = false;  // first, so that folders sort first
    std::string name;

    auto operator<=>(const Entry&) const = default;
  };

  [[nodiscard]] bool is_saving() const { return answer_ != Command::Kind::kOpen; }
  void open(Command::Kind answer, const std::string& name);
  void enter(const std::filesystem::path& folder);
  void set_name(const std::string& name);
  void draw_entries();
  void draw_name();
  void accept(Commands& commands);

  static constexpr std::size_t kLongestPath = 4096;

  bool is_open_ = false;
  Command::Kind answer_ = Command::Kind::kOpen;
  std::string extension_;
  bool is_confirmed_ = false;
  int frames_to_focus_ = 0;
  std::filesystem::path folder_ = ".";
  std::filesystem::path to_replace_;  // an existing file that the user has been warned of
  std::vector<Entry> entries_;
  std::array<char, kLongestPath> name_{};
};

}  // namespace kernelscope
