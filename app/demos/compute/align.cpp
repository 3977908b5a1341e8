#include <fmt/format.h>

#include "app/core/console.h"
#include "app/core/units.h"
#include "app/demos/compute/align_checks.h"
#include "app/demos/compute/align_inputs.h"
#include "app/demos/compute/align_search.h"
#include "app/demos/compute/align_workload.h"
#include "app/demos/compute/compute.h"
#include "app/demos/compute/job_demo.h"
#include "app/io/paf.h"
#include "app/os/file.h"
#include "app/paint/align_picture.h"

namespace kernelscope {
namespace align {
namespace {

// The sweep that fills the score matrix counts as this fraction of the progress, and the traceback as the rest.
constexpr double kSweepFraction = 0.75;

struct Settings {
  Scoring scoring;
  int length = 16384;
};

struct Pair {
  Search::Records a;
  Search::Records b;
};

Size cells_of(const Candidate& pair) {
  return {static_cast<int>(pair.b->bases.size()), static_cast<int>(pair.strand.size())};
}

const Sequence& longest_of(const std::vector<Sequence>& records) {
  return *std::ranges::max_element(records, {}, [](const Sequence& record) { return record.bases.size(); });
}

class Align final : public JobDemo {
 public:
  void declare(Parameters& parameters) override {
    Scoring& scoring = settings_.scoring;
    parameters.add("match", scoring.match, {1, kMaxScore}, "The score of two equal bases").logarithmic();
    parameters.add("mismatch", scoring.mismatch, {-kMaxScore, 0}, "The score of two bases that differ");
    parameters.add("gap-open", scoring.gap_open, {0, 10'000}, "What a gap costs, besides its bases").logarithmic();
    parameters.add("gap-extend", scoring.gap_extend, {0, 10'000}, "What each of its bases costs").logarithmic();
    parameters.add("length", settings_.length, {1, 1 << 26}, "The length of the two built-in sequences").logarithmic();
    declare_pace(parameters);
    parameters.hide_while([this] { return files_.a != nullptr; }, {"length"});
  }

  void load(const std::filesystem::path& file) override {
    SequenceFile read = read_fasta(file);
    for (const std::string& remark : read.remarks) say(about_file(file, remark));
    const auto records = std::make_shared<const std::vector<Sequence>>(std::move(read.records));
    files_ = {files_.b ? files_.b : records, records};
    file_cells_ = 2 * Search::cells_of(*files_.a, *files_.b);
    longest_bases_ = static_cast<double>(longest_of(*files_.a).bases.size() + longest_of(*files_.b).bases.size());
    restart();
  }

  Data results(const Canvas& /*canvas*/, std::string_view /*extension*/) override {
    if (!search_->is_done()) throw InputError("an alignment that is not finished has no PAF line; leave out --frames");
    const Candidate& best = search_->best();
    return Encoded{encode_paf(*best.a, *best.b, best.is_reverse, alignment())};
  }

  void verify(const Frame& /*frame*/, const Canvas& canvas, Checks& checks) override {
    const Candidate& best = search_->best();
    check_alignment(best.aligner, best.strand, best.b->bases, checks);
    check_chart(canvas, checks);
  }

  void autotest(Trials& trials) override {
    check_random_pairs(trials.frame(), trials.checks());
    check_random_searches(trials.frame(), trials.checks());
    run_whole(trials, "one base", {{"length", "1"}});
    run_whole(trials, "cheap gaps", {{"length", "1057"}, {"match", "2"}, {"gap-open", "1"}, {"gap-extend", "1"}});
    // This length makes the tuned kernel use its large tiles while it also records the map of scores.
    if (trials.frame().kernel == Kernel::kTuned) run_whole(trials, "8209 bases", {{"length", "8209"}});
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    const Pair pair = pair_for(frame);
    return make_workload(frame.device, longest_of(*pair.a).bases, longest_of(*pair.b).bases, settings_.scoring);
  }

  [[nodiscard]] Footprint footprint(const Frame& /*frame*/) const override {
    // Most of this memory holds the saved edges of the score matrix, from which the traceback starts.
    constexpr double kBytesForBase = 64;
    // Two pairs from the files can be in memory at once: the best so far, and the one that is being tried.
    const double bases = files_.a ? 2 * longest_bases_ : 2.0 * settings_.length;
    return {kBytesForBase * bases, bases};
  }

  std::vector<Case> cases(const Frame& frame) override {
    const bool is_gpu = frame.device.is_gpu();
    const std::size_t length = is_gpu ? 1 << 20 : 1 << 13;
    return {{is_gpu ? "align/1m" : "align/8k", [=] {
               return make_workload(frame.device, random_bases(length, frame.seed),
                                    random_bases(length, frame.seed + 1), {});
             }}};
  }

 protected:
  [[nodiscard]] JobSize size() const override {
    return {(files_.a ? file_cells_ : 1.0 * settings_.length * settings_.length) / kSweepFraction, "cells", 0.5};
  }

  void start(const Frame& frame) override {
    search_.reset();
    const Pair pair = pair_for(frame);
    // The built-in second sequence is derived from the forward strand of the first, so the reverse strand need not be
    // searched.
    search_ =
        std::make_unique<Search>(frame.device, frame.kernel, pair.a, pair.b,
                                 files_.a ? Search::Strands::kBoth : Search::Strands::kForward, settings_.scoring);
    alignment_.reset();
  }

  [[nodiscard]] double fraction_done() const override {
    constexpr double kNearlyAll = 1 - 1e-9;
    if (search_->is_done()) return 1;
    return (kSweepFraction * search_->fraction_swept()) +
           ((1 - kSweepFraction) * std::min(search_->fraction_traced(), kNearlyAll));
  }

  double advance(Kernel /*kernel*/, double wanted, double /*limit*/) override {
    alignment_.reset();
    return search_->advance(wanted);
  }

  void draw(const Frame& frame, chart::Rect page, ImageView<Rgba8> image, Overlay& overlay) override {
    const chart::Rect plot = overlay.inset(page, 88, 40, 32, 56);
    const Candidate& shown = search_->shown();
    const Size cells = cells_of(shown);
    const bool is_best = &shown == &search_->best();
    paint(frame.device, shown.aligner.sweep(), cells,
          is_best ? alignment().end.score : shown.aligner.alignment().end.score, plot, image);
    overlay.ticks_below(plot, 0, cells.width, 1);
    overlay.ticks_beside(plot, 0, cells.height, 1);
    overlay.text(fmt::format("A, down: {}{}", shown.a->name, shown.is_reverse ? ", reverse complement" : ""),
                 overlay.beside(plot.at(0, 0), 0, -16));
    overlay.text(fmt::format("B, across: {}", shown.b->name), overlay.beside(plot.at(1, 1), 0, 38),
                 Overlay::Anchor::kRight);
    if (is_best && alignment().end.score > 0) draw_path(plot, overlay);
  }

  Readouts readouts(double rate) override {
    const Candidate& best = search_->best();
    const Alignment& found = alignment();
    const auto [before_a, end_a] = found.span_in_a(best.strand.size(), best.is_reverse);
    Readouts readouts{{"cells_per_second", "Cells a second", rate},
                      {"score", "Score", std::int64_t{found.end.score}},
                      {"end_a", "End in A", std::int64_t{end_a}},
                      {"end_b", "End in B", std::int64_t{found.end.b}}};
    if (files_.a) {
      readouts.insert(readouts.end(), {{"strand", "Strand", best.is_reverse ? "-" : "+"},
                                       {"name_a", "Record of A", best.a->name},
                                       {"name_b", "Record of B", best.b->name}});
    }
    if (!search_->is_done() || found.runs.empty()) return readouts;
    if (!identity_) {
      double columns = 0;
      for (const Run& run : found.runs) columns += run.length;
      identity_ = 100.0 * count_matches(best.strand, best.b->bases, found) / columns;
    }
    readouts.insert(readouts.end(), {{"start_a", "Start in A", std::int64_t{before_a + 1}},
                                     {"start_b", "Start in B", std::int64_t{found.before_b + 1}},
                                     {"percent_identity", "Identity", *identity_, "%"}});
    return readouts;
  }

 private:
  [[nodiscard]] Pair pair_for(const Frame& frame) const {
    if (files_.a) return files_;
    const auto record = [](const Sequence& sequence) {
      return std::make_shared<const std::vector<Sequence>>(1, sequence);
    };
    const auto a = record({"random", random_bases(settings_.length, frame.seed)});
    return {a, record({"relative", relative_of(a->front().bases, frame.seed)})};
  }

  const Alignment& alignment() {
    if (alignment_) return *alignment_;
    identity_.reset();
    return alignment_.emplace(search_->best().aligner.alignment());
  }

  void draw_path(chart::Rect plot, Overlay& overlay) {
    const Size cells = cells_of(search_->best());
    int row = alignment().before_a;
    int column = alignment().before_b;
    const auto here = [&] {
      return plot.at(static_cast<float>(1.0 * column / cells.width), static_cast<float>(1.0 * row / cells.height));
    };
    chart::Point last = here();
    overlay.disc(last, 3.5F, kInk);
    for (const auto [length, kind] : alignment().runs) {
      row += kind == 'D' ? 0 : length;
      column += kind == 'I' ? 0 : length;
      if ((here().x - last.x) + (here().y - last.y) > 2) overlay.line(std::exchange(last, here()), here(), kInk, 1.8F);
    }
    overlay.line(last, here(), kInk, 1.8F);
    overlay.disc(here(), 5, {1, 0.4F, 0.42F});
  }

  Settings settings_;
  Pair files_;
  double file_cells_ = 0;  // on both strands
  double longest_bases_ = 0;

  std::unique_ptr<Search> search_;
  std::optional<Alignment> alignment_;
  std::optional<double> identity_;
};

}  // namespace
}  // namespace align

DemoInfo align_demo() {
  return {.name = "align",
          .summary = "The best local match of two genomes",
          .about =
              "Smith-Waterman scores every pair of places, along a wavefront, and then traces the best path back. In "
              "the tuned kernel a warp holds a tile's rows in registers and passes edges on by shuffle. The integer "
              "units bound it.",
          .opens = "two FASTA files",
          .formats = {".paf"},
          .make = make_demo<align::Align>,
          .file_count = 2,
          .extensions = {".fa", ".fasta", ".fna"}};
}

}  // namespace kernelscope
