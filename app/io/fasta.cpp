#include "app/io/fasta.h"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <cstring>
#include <utility>

#include "app/io/file.h"
#include "app/io/text.h"

namespace kernelscope {
namespace {

constexpr std::size_t kChunkBytes = 1 << 16;
constexpr std::size_t kLongestTitle = 1 << 16;
constexpr std::size_t kLongestName = 1000;
constexpr align::Base kNoBase = 0xFF;

constexpr std::array<align::Base, 256> kBases = [] {
  constexpr std::string_view kIupac = "acgtunrykmswbdhvx";
  std::array<align::Base, 256> bases{};
  bases.fill(kNoBase);
  for (std::size_t i = 0; i < kIupac.size(); ++i) {
    bases.at(kIupac[i]) = bases.at(kIupac[i] - 'a' + 'A') =
        static_cast<align::Base>(std::min<std::size_t>(i, align::kUnknown));
  }
  return bases;
}();

class FirstRecord {
 public:
  enum class Bases : std::uint8_t { kKept, kOnlyCounted };

  explicit FirstRecord(Bases bases) : keeps_bases_(bases == Bases::kKept) {}

  /// Returns false once it needs no more.
  bool take(std::string_view text) {
    if (bytes_ == 0) text = without_byte_order_mark(text);
    bytes_ += text.size();
    while (!text.empty()) {
      const std::size_t bases = place_ <= Place::kInBases ? take_bases(text) : 0;
      if (bases == 0 && !take_other(text.front())) return false;
      const std::size_t taken = std::max<std::size_t>(bases, 1);
      previous_ = text[taken - 1];
      text.remove_prefix(taken);
    }
    if (!complaint_.empty() && bytes_ > kLongestTitle) throw InputError(complaint_);
    if (bytes_ > kGibibyte) throw PastLimit("its first record is past the limit of 1 GiB");
    return true;
  }

  Sequence finish() {
    if (!complaint_.empty()) throw InputError(complaint_);
    if (length_ == 0) throw InputError(has_header_ ? "its first record has no bases" : "is empty");
    if (has_gaps_) sequence_.remarks.emplace_back("its gap marks are skipped");
    if (has_uracil_) sequence_.remarks.emplace_back("looks like RNA, and U matches nothing");
    return std::move(sequence_);
  }

 private:
  enum class Place : std::uint8_t { kLineStart, kInBases, kInName, kInComment };

  /// Those that `text` starts with; returns how many.
  std::size_t take_bases(std::string_view text) {
    const auto base_of = [](unsigned char letter) { return kBases[letter]; };
    const std::string_view run(text.begin(), std::ranges::find(text, kNoBase, base_of));
    if (run.empty()) return 0;
    place_ = Place::kInBases;
    length_ += run.size();
    if (std::cmp_greater(length_, align::kLongestSequence))
      throw PastLimit(fmt::format("its first record is past the limit of {} bases", align::kLongestSequence));
    if (!keeps_bases_) return run.size();
    std::vector<align::Base>& bases = sequence_.bases;
    bases.resize(length_);
    std::ranges::transform(run, bases.end() - std::ssize(run), base_of);
    has_uracil_ = has_uracil_ || run.find('U') != std::string_view::npos || run.find('u') != std::string_view::npos;
    return run.size();
  }

  bool take_other(char letter) {
    const bool is_space = kWhitespace.find(letter) != std::string_view::npos;
    if (letter == '\0') throw InputError("is not FASTA: it is not plain text");
    if (letter == '\n' || letter == '\r') {
      line_ += letter == '\r' || previous_ != '\r';
      place_ = Place::kLineStart;
    } else if (place_ == Place::kInName) {
      if (!is_space && sequence_.name.size() < kLongestName) sequence_.name += letter;
      if (is_space && !sequence_.name.empty()) place_ = Place::kInComment;
    } else if (place_ == Place::kInComment || is_space) {
      return true;
    } else if (place_ == Place::kLineStart && letter == '>') {
      return begin_record();
    } else if (place_ == Place::kLineStart && (letter == ';' || letter == '#')) {
      place_ = Place::kInComment;
    } else if (letter == '-') {
      has_gaps_ = true;
    } else if (place_ != Place::kLineStart || letter < '0' || letter > '9') {  // GenBank numbers its lines
      complain(letter);
    }
    return true;
  }

  bool begin_record() {
    if (std::exchange(has_header_, true)) {
      sequence_.remarks.push_back(fmt::format("has several records; using the first, {:?}", sequence_.name));
      return false;
    }
    if (length_ > 0 || !complaint_.empty()) sequence_.remarks.emplace_back("the text above its header is skipped");
    sequence_.bases.clear();
    length_ = 0;
    complaint_.clear();
    has_gaps_ = has_uracil_ = false;
    place_ = Place::kInName;
    return true;
  }

  /// Above a header, it may yet turn out to be a title.
  void complain(char letter) {
    if (letter == '@' && !has_header_ && place_ == Place::kLineStart) throw InputError("is FASTQ; convert it to FASTA");
    place_ = Place::kInComment;
    if (!complaint_.empty()) return;
    const bool is_amino_acid = std::string_view("EFILPQefilpq*").find(letter) != std::string_view::npos;
    const char* verdict = has_header_ && is_amino_acid ? "looks like protein, not DNA" : "is not DNA in FASTA";
    complaint_ = fmt::format("{}: line {} has {:?}", verdict, line_, letter);
    if (has_header_) throw InputError(complaint_);
  }

  bool keeps_bases_;
  Sequence sequence_;
  std::size_t length_ = 0;
  Place place_ = Place::kLineStart;
  std::size_t bytes_ = 0;
  std::size_t line_ = 1;
  char previous_ = 0;
  bool has_header_ = false;
  bool has_gaps_ = false;
  bool has_uracil_ = false;
  std::string complaint_;
};

Sequence scan(const std::filesystem::path& path, FirstRecord::Bases bases) {
  // zlib passes plain files through.
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) throw InputError(fmt::format("cannot be read: {}", std::strerror(errno)));
  FirstRecord record(bases);
  std::string chunk(kChunkBytes, 0);
  for (bool wants_more = true; wants_more;) {
    const int count = gzread(file.get(), chunk.data(), kChunkBytes);
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_ERRNO) throw InputError(fmt::format("cannot be read: {}", std::strerror(errno)));
    if (status != Z_OK) throw InputError("its gzip data is damaged or cut short");
    wants_more = count > 0 && record.take(std::string_view(chunk).substr(0, count));
  }
  return record.finish();
}

}  // namespace

Sequence read_fasta(const std::filesystem::path& path) {
  return naming_file(path, [&] {
    // Filling the memory takes most of the time, so a record that may be too long is measured first.
    std::error_code has_no_size;
    if (std::cmp_greater(std::filesystem::file_size(path, has_no_size), align::kLongestSequence) && !has_no_size)
      scan(path, FirstRecord::Bases::kOnlyCounted);
    Sequence sequence = scan(path, FirstRecord::Bases::kKept);
    if (sequence.name.empty()) sequence.name = path.stem().string();
    std::ranges::replace_if(sequence.name, [](unsigned char letter) { return letter <= ' '; }, '_');
    return sequence;
  });
}

}  // namespace kernelscope
