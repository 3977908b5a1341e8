// DNA or RNA in FASTA, plain or gzipped.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "kernels/align/scoring.h"

namespace kernelscope {

struct Sequence {
  std::string name;
  std::vector<align::Base> bases;
};

struct SequenceFile {
  std::vector<Sequence> records;  // at least one, and none is empty
  /// Messages for the user about what was skipped.
  std::vector<std::string> remarks{};
};

/// U is read as T. With no header, the file's name is the record's. Throws InputError, which names the line, for
/// protein, FASTQ or anything else.
SequenceFile read_fasta(const std::filesystem::path& path);

}  // namespace kernelscope
