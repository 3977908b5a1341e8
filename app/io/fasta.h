// DNA in FASTA, plain or gzipped.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "kernels/align/scoring.h"

namespace kernelscope {

struct Sequence {
  std::string name;
  std::vector<align::Base> bases;
  /// What was passed over, for the user.
  std::vector<std::string> remarks{};
};

/// The first record; it reads no further. With no header, the file's name is the record's. Throws InputError, which
/// names the line, for protein, FASTQ or anything else.
Sequence read_fasta(const std::filesystem::path& path);

}  // namespace kernelscope
