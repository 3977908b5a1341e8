// An Inspection, sorted by file and line and put into words. All its text is legible().
#pragma once

#include <map>

#include "app/core/inspection.h"
#include "app/report/figures.h"
#include "app/report/syntax.h"

namespace kernelscope {

struct SourcePlace {
  std::string name{};  // such as "line 12", or "tile.h:12" outside the main file; empty if there is no line
  int file = 0;        // in Annotations::files
  int line = 0;        // 0 unless it is a line of those files
};

/// What the compiler or the checks have to say about a line.
struct Remark {
  /// A note marks the other place in a finding.
  enum class Level : std::uint8_t { kError, kWarning, kNote, kHint };
  struct Link {
    SourcePlace place;
    std::string text;
  };

  Level level = Level::kError;
  std::string kind;  // such as "error" or "race"
  std::string text;
  SourcePlace place{};
  std::string detail{};  // such as the block and thread
  std::vector<Link> links{};
  std::string remedy{};
};

struct AnnotatedLine {
  std::vector<Remark> remarks;    // the most severe first
  emulator::LineProfile profile;  // of all the kernels together
  double share = 0;               // of the cost of all lines
  double heat = 0;                // its cost relative to that of the costliest line, from 0 to 1
};

struct AnnotatedFile {
  std::filesystem::path path;
  std::string name;
  SourceText text;
  std::map<int, AnnotatedLine> lines{};  // only those that something is known about
};

struct KernelSummary {
  std::string name;
  std::vector<CounterFigure> figures;
  std::vector<CounterFigure> counters;
  std::vector<Remark> hints{};
};

struct CheckVerdict {
  enum class State : std::uint8_t { kUnchecked, kChecking, kClean, kFindings, kCompileErrors };

  State state = State::kUnchecked;
  std::string headline;  // such as "No findings"
  std::string detail{};  // such as "checked 12% of the blocks"
};

struct Annotations {
  /// Problems beyond this number are counted in the verdict, but not listed.
  static constexpr std::size_t kMaxProblems = 200;

  explicit Annotations(const Inspection& inspection);

  std::vector<AnnotatedFile> files;
  std::vector<Remark> problems;  // the compiler's errors, the findings, and then its warnings
  std::size_t problems_left_out = 0;
  std::vector<KernelSummary> kernels;
  CheckVerdict verdict;
};

}  // namespace kernelscope
