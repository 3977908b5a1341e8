#include "app/window/editor.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/os/file.h"
#include "app/os/text.h"
#include "app/os/toolkit.h"

namespace kernelscope {
namespace {

/// How an editor is told the line.
enum class LineForm : std::uint8_t { kPlus, kColon, kGoto, kOption };

struct Editor {
  std::string_view name;
  LineForm form = LineForm::kPlus;
  bool needs_terminal = false;
};

// Where the user has not chosen, the first that is installed is used.
constexpr auto kEditors = std::to_array<Editor>({
    {"code", LineForm::kGoto},
    {"codium", LineForm::kGoto},
    {"code-oss", LineForm::kGoto},
    {"code-insiders", LineForm::kGoto},
    {"cursor", LineForm::kGoto},
    {"subl", LineForm::kColon},
    {"sublime_text", LineForm::kColon},
    {"zeditor", LineForm::kColon},
    {"kate", LineForm::kOption},
    {"kwrite", LineForm::kOption},
    {"gedit"},
    {"gnome-text-editor"},
    {"xed"},
    {"pluma"},
    {"geany"},
    {"mousepad", LineForm::kOption},
    {"clion", LineForm::kOption},
    {"gvim"},
    {"emacs"},
    {"nano", LineForm::kPlus, true},
    {"micro", LineForm::kPlus, true},
    {"nvim", LineForm::kPlus, true},
    {"vim", LineForm::kPlus, true},
    {"vi", LineForm::kPlus, true},
    {"hx", LineForm::kColon, true},
    {"helix", LineForm::kColon, true},
    {"kak", LineForm::kPlus, true},
    {"joe", LineForm::kPlus, true},
    {"mcedit", LineForm::kPlus, true},
    {"pico", LineForm::kPlus, true},
    {"emacs-nox", LineForm::kPlus, true},
    {"editor", LineForm::kPlus, true},
    {"sensible-editor", LineForm::kPlus, true},
    {"zed", LineForm::kColon},  // last, since ZFS has a daemon of this name
});

struct Terminal {
  std::string_view name;
  std::string_view option = "-e";  // after which come the words of a command, which no shell reads
};

constexpr auto kTerminals = std::to_array<Terminal>({{"x-terminal-emulator"},
                                                     {"gnome-terminal", "--"},
                                                     {"ptyxis", "--"},
                                                     {"konsole"},
                                                     {"xfce4-terminal", "-x"},
                                                     {"mate-terminal", "-x"},
                                                     {"kitty", "--"},
                                                     {"alacritty"},
                                                     {"foot"},
                                                     {"xterm"}});

/// Such as `code --wait`, or `"/opt/my editor/start" -n`. Quotes keep words together, and nothing else is special.
Words words_of(std::string_view setting) {
  if (is_installed(setting)) return {std::string(setting)};
  Words words;
  for (setting = trimmed(setting); !setting.empty(); setting = trimmed(setting)) {
    std::string& word = words.emplace_back();
    while (!setting.empty() && setting[0] != ' ') {
      const std::string_view letter = setting.substr(0, 1);
      setting.remove_prefix(1);
      word += letter == "\"" || letter == "'" ? take_until(setting, letter) : letter;
    }
  }
  return words;
}

/// The command in the first of `variables` that is set, or else the first of `known` that is installed.
Words choose_program(std::initializer_list<const char*> variables, const auto& known, std::string_view what) {
  for (const char* variable : variables) {
    Words command = words_of(environment_variable(variable));
    if (command.empty()) continue;
    if (!is_installed(command.front()))
      throw Unavailable(fmt::format("{} names '{}', and there is no such program", variable, command.front()));
    return command;
  }
  for (const auto& program : known) {
    if (is_installed(program.name)) return {std::string(program.name)};
  }
  throw Unavailable(fmt::format("found no {}; set {} to one before you start kernelscope", what, *variables.begin()));
}

/// A program that is not in the table gets the defaults, which most accept.
template <typename Program, std::size_t kCount>
Program entry_for(const Words& command, const std::array<Program, kCount>& known) {
  const std::string name = std::filesystem::path(command.front()).stem();  // "vim" of "/usr/bin/vim.basic"
  const auto* const found = std::ranges::find(known, name, &Program::name);
  return found != known.end() ? *found : Program{};
}

}  // namespace

Words editor_command(const std::filesystem::path& file, int line) {
  Words command = choose_program({"VISUAL", "EDITOR"}, kEditors, "editor");
  const Editor editor = entry_for(command, kEditors);
  const bool is_emacs_in_terminal =
      std::filesystem::path(command.front()).filename().string().starts_with("emacs") &&
      std::ranges::any_of(command, [](const std::string& word) {
        return word == "-nw" || word == "-t" || word == "--tty" || word == "--no-window-system";
      });
  // An absolute path starts with a slash, so no editor can take it for an option.
  const std::string path = std::filesystem::absolute(file);
  const std::string number = std::to_string(line);
  switch (editor.form) {
    case LineForm::kPlus: command.insert(command.end(), {"+" + number, path}); break;
    case LineForm::kColon: command.push_back(path + ":" + number); break;
    case LineForm::kGoto: command.insert(command.end(), {"--goto", path + ":" + number}); break;
    case LineForm::kOption: command.insert(command.end(), {"--line", number, path}); break;
  }
  if (!editor.needs_terminal && !is_emacs_in_terminal) return command;
  Words terminal = choose_program({"TERMINAL"}, kTerminals, "terminal for " + command.front());
  terminal.emplace_back(entry_for(terminal, kTerminals).option);
  terminal.insert(terminal.end(), command.begin(), command.end());
  return terminal;
}

void open_in_editor(const std::filesystem::path& file, int line) {
  if (!std::filesystem::exists(file)) throw InputError(about_file(file, "is not there to edit"));
  Words command = editor_command(file, line);
  // setsid ends at once, and leaves the editor in a session of its own, where Ctrl-C in our terminal cannot reach it.
  command.insert(command.begin(), {"setsid", "--fork", "--"});
  Subprocess(command).wait();
}

}  // namespace kernelscope
