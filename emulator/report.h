// How kernelscope talks to a program that it has linked to the emulator. The settings go in through the environment,
// and what happened comes back through a file, so that the program keeps its own input and output, and a crash loses
// nothing.
#pragma once

#include <optional>

#include "emulator/machine/machine.h"

namespace kernelscope::emulator {

struct Request {
  Settings settings;
  std::string report_file{};    // empty if nobody reads a report
  bool prints_findings = true;  // on stderr, as they happen

  /// Sets the environment that child processes get.
  void put_in_environment() const;
  static Request from_environment();
};

struct Report {
  struct Launches {
    std::string kernel;
    Word count = 0;
  };

  std::vector<Finding> findings;
  std::vector<Launches> kernels;  // in the order of their first launch
  std::optional<std::string> unsupported;

  /// Each gives the text to append to the file.
  static std::string launch_record(const std::string& kernel);
  static std::string finding_record(const Finding& finding);
  static std::string unsupported_record(const std::string& why);
  /// A record that is cut short or damaged ends the report.
  static Report read(std::string_view records);
};

}  // namespace kernelscope::emulator
