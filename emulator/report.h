// How kernelscope talks to a program that it has linked to the emulator. The settings go in through the environment,
// and what happened comes back through a file, so that the program keeps its own input and output, and a crash loses
// nothing.
#pragma once

#include <optional>

#include "emulator/analysis/results.h"
#include "emulator/machine/machine.h"

namespace kernelscope::emulator {

struct Request {
  Settings settings;
  std::string report_file{};  // if nobody reads a report, findings are printed on stderr as they happen
  /// The optimizer can hide a mistake. Each .ptx file in this folder is one of the program's files compiled with -G.
  std::string unoptimized_folder{};

  /// Sets the environment that child processes get.
  void put_in_environment() const;
  /// The same setting as a NAME=VALUE string, for the environment of a single child process.
  [[nodiscard]] std::string variable() const;
  static Request from_environment();
};

struct Report {
  Results results;
  std::optional<std::string> unsupported{};

  /// The text to append to the file.
  [[nodiscard]] std::string record() const;
  /// Adds up the records of a report file. It stops at a record that is cut short or damaged.
  static Report read(std::string_view records);
};

}  // namespace kernelscope::emulator
