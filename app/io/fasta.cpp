#include "app/io/fasta.h"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <cstring>
#include <utility>

#include "app/os/file.h"
#include "app/os/inputs.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

constexpr std::size_t kChunkBytes = 1 << 16;
constexpr std::size_t kMaxTitleBytes = 1 << 16;
constexpr std::size_t kMaxNameLength = 1000;
constexpr std::size_t kMaxRecords = 1 << 22;
constexpr align::Base kNoBase = 0xFF;

constexpr std::array<align::Base, 256> kBases = [] {
  constexpr std::string_view kIupac = "acgtunrykmswbdhvx";
  std::array<align::Base, 256> bases{};
  bases.fill(kNoBase);
  for (std::size_t i = 0; i < kIupac.size(); ++i) {
    bases.at(kIupac[i]) = bases.at(kIupac[i] - 'a' + 'A') =
        static_cast<align::Base>(std::min<std::size_t>(i, align::kUnknown));
  }
  bases['u'] = bases['U'] = bases['t'];
  return bases;
}();

class FastaParser {
 public:
  enum class Bases : std::uint8_t { kKept, kOnlyCounted };

  explicit FastaParser(Bases bases) : keeps_bases_(bases == Bases::kKept) {}

  void take(std::string_view text) {
    if (bytes_ == 0) text = without_byte_order_mark(text);
    bytes_ += text.size();
    while (!text.empty()) {
      const std::size_t bases = state_ <= State::kInBases ? take_bases(text) : 0;
      if (bases == 0) take_other(text.front());
      const std::size_t taken = std::max<std::size_t>(bases, 1);
      previous_ = text[taken - 1];
      text.remove_prefix(taken);
    }
    if (!error_.empty() && bytes_ > kMaxTitleBytes) throw InputError(error_);
    if (bytes_ > kGibibyte) throw PastLimit("is past the limit of 1 GiB of text");
  }

  SequenceFile finish() {
    if (!error_.empty()) throw InputError(error_);
    if (length_ == 0) throw InputError(headers_ > 0 ? "has no bases" : "is empty");
    end_record();
    if (has_gaps_) file_.remarks.emplace_back("its gap marks are skipped");
    if (headers_ > file_.records.size())
      file_.remarks.push_back(fmt::format("records with no bases skipped: {}", headers_ - file_.records.size()));
    return std::move(file_);
  }

 private:
  enum class State : std::uint8_t { kLineStart, kInBases, kInName, kInComment };

  /// Reads the bases that `text` starts with, and returns how many there are.
  std::size_t take_bases(std::string_view text) {
    const auto base_of = [](unsigned char letter) { return kBases[letter]; };
    const std::string_view run(text.begin(), std::ranges::find(text, kNoBase, base_of));
    if (run.empty()) return 0;
    state_ = State::kInBases;
    length_ += run.size();
    if (std::cmp_greater(length_, align::kMaxSequenceLength))
      throw PastLimit(fmt::format("is past the limit of {} bases", align::kMaxSequenceLength));
    if (!keeps_bases_) return run.size();
    std::vector<align::Base>& bases = sequence_.bases;
    bases.resize(bases.size() + run.size());
    std::ranges::transform(run, bases.end() - std::ssize(run), base_of);
    return run.size();
  }

  void take_other(char letter) {
    const bool is_space = kWhitespace.find(letter) != std::string_view::npos;
    if (letter == '\0') throw InputError("is not FASTA: it is not plain text");
    if (letter == '\n' || letter == '\r') {
      line_ += letter == '\r' || previous_ != '\r';
      state_ = State::kLineStart;
    } else if (state_ == State::kInName) {
      if (!is_space && sequence_.name.size() < kMaxNameLength) sequence_.name += letter;
      if (is_space && !sequence_.name.empty()) state_ = State::kInComment;
    } else if (state_ == State::kInComment || is_space) {
      return;
    } else if (state_ == State::kLineStart && letter == '>') {
      begin_record();
    } else if (state_ == State::kLineStart && (letter == ';' || letter == '#')) {
      state_ = State::kInComment;
    } else if (letter == '-') {
      has_gaps_ = true;
    } else if (state_ != State::kLineStart || letter < '0' || letter > '9') {  // GenBank numbers its lines
      note_bad_character(letter);
    }
  }

  void end_record() {
    if (!sequence_.bases.empty()) file_.records.push_back(std::move(sequence_));
    sequence_ = {};
  }

  void begin_record() {
    if (++headers_ > kMaxRecords) throw PastLimit(fmt::format("has more than the limit of {} records", kMaxRecords));
    state_ = State::kInName;
    if (headers_ > 1) {
      end_record();
      return;
    }
    if (length_ > 0 || !error_.empty()) file_.remarks.emplace_back("the text above its header is skipped");
    sequence_.bases.clear();
    length_ = 0;
    error_.clear();
    has_gaps_ = false;
  }

  /// Before the first header the error is only stored, since the text may turn out to be a title.
  void note_bad_character(char letter) {
    if (letter == '@' && headers_ == 0 && state_ == State::kLineStart)
      throw InputError("is FASTQ; convert it to FASTA");
    state_ = State::kInComment;
    if (!error_.empty()) return;
    const bool is_amino_acid = std::string_view("EFILPQefilpq*").find(letter) != std::string_view::npos;
    const char* verdict = headers_ > 0 && is_amino_acid ? "looks like protein, not DNA" : "is not DNA in FASTA";
    error_ = fmt::format("{}: line {} has {:?}", verdict, line_, letter);
    if (headers_ > 0) throw InputError(error_);
  }

  bool keeps_bases_;
  SequenceFile file_;
  Sequence sequence_;
  std::size_t length_ = 0;  // of all records
  std::size_t headers_ = 0;
  State state_ = State::kLineStart;
  std::size_t bytes_ = 0;
  std::size_t line_ = 1;
  char previous_ = 0;
  bool has_gaps_ = false;
  std::string error_;
};

SequenceFile scan(const std::filesystem::path& path, FastaParser::Bases bases) {
  note_input(path);
  // zlib passes plain files through.
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) throw InputError(fmt::format("cannot be read: {}", std::strerror(errno)));
  FastaParser records(bases);
  std::string chunk(kChunkBytes, 0);
  for (int count = 1; count > 0;) {
    count = gzread(file.get(), chunk.data(), kChunkBytes);
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_ERRNO) throw InputError(fmt::format("cannot be read: {}", std::strerror(errno)));
    if (status != Z_OK) throw InputError("its gzip data is damaged or cut short");
    records.take(std::string_view(chunk).substr(0, count));
  }
  return records.finish();
}

}  // namespace

SequenceFile read_fasta(const std::filesystem::path& path) {
  return naming_file(path, [&] {
    // Filling the memory takes most of the time, so a file that may be too long is measured first.
    std::error_code has_no_size;
    if (std::cmp_greater(std::filesystem::file_size(path, has_no_size), align::kMaxSequenceLength) && !has_no_size)
      scan(path, FastaParser::Bases::kOnlyCounted);
    SequenceFile file = scan(path, FastaParser::Bases::kKept);
    for (Sequence& record : file.records) {
      if (record.name.empty()) record.name = path.stem().string();
      std::ranges::replace_if(record.name, [](unsigned char letter) { return letter <= ' '; }, '_');
    }
    return file;
  });
}

}  // namespace kernelscope
