// Shadow memory: what the checks record about each location, alongside the memory itself.
#pragma once

#include <set>

#include "emulator/analysis/ordering.h"
#include "emulator/analysis/request.h"
#include "emulator/analysis/unwritten_memory.h"

namespace kernelscope::emulator {

/// One access in shadow memory: its Stamp and the number of its Site, packed into a word. 0 stands for no access.
using Record = Word;

/// The shadow of 1 KiB of memory. It has a cell for each word of 4 bytes. Once something smaller is accessed, the page
/// is split into a cell for every two bytes, or for every byte.
class ShadowPage {
 public:
  static constexpr Word kBytes = 1024;
  /// A cell records its last non-atomic write, and two other accesses, such as reads. Those two are chosen from threads
  /// as far apart as possible, so that a later write is likely to be unordered with at least one. Each of the three is
  /// stored in an array of its own, called a plane.
  enum Plane : std::uint8_t { kWrite, kFirstOther, kSecondOther };

  /// A cell covers 2^cell_bits() bytes.
  [[nodiscard]] unsigned cell_bits() const { return cell_bits_; }
  /// Makes the cells small enough for an access of `bytes` at `offset`.
  void fit(Word offset, Word bytes) {
    if (((offset | bytes) & low_bits(static_cast<int>(cell_bits_))) != 0) split_cells(std::countr_zero(offset | bytes));
  }
  [[nodiscard]] Record get(Plane plane, Word cell) const { return planes_[plane] ? planes_[plane][cell] : 0; }
  void set(Plane plane, Word cell, Record record) {
    if (!planes_[plane]) planes_[plane] = new_plane();
    planes_[plane][cell] = record;
  }
  /// The fast path for a coalesced access, in which `count` neighbouring lanes access as many neighbouring cells. If no
  /// cell has a record of another thread, there can be no race, so this records the accesses and returns true.
  /// Otherwise it changes nothing. `record` is the first lane's, and `thread_bits` masks the bits of a Record that
  /// identify the thread and its block.
  bool try_record_contiguous(Plane plane, Word cell, int count, Record record, Word thread_bits);
  void clear();

 private:
  using Records = std::unique_ptr<Record[]>;  // NOLINT(modernize-avoid-c-arrays)

  [[nodiscard]] Records new_plane() const;
  void split_cells(unsigned bits);

  std::array<Records, 3> planes_;
  unsigned cell_bits_ = 2;
};

/// Thrown to abandon a launch. The Analyzer then restores the memory that the launch began with, and runs it again.
struct RunAgain : std::exception {};

/// The shadow of global memory during one launch. It is thread-safe.
///
/// Most arrays are only read, and those cannot have a race. So an array whose first access is a read is assumed to be
/// read-only, and its accesses are not recorded. If it is then written after all, the launch runs again, and this time
/// records that array from the start.
class GlobalShadow {
 public:
  struct Page {
    std::atomic_flag is_locked;
    ShadowPage shadow;
    std::atomic<bool> is_saved = false;
    std::vector<std::byte> saved;  // the bytes before the launch, to undo its writes; empty if all were zero
    std::vector<std::uint8_t> saved_states;

    void lock();
    void unlock() { is_locked.clear(std::memory_order_release); }
  };

  class Array {
   public:
    Array(const Region& region, std::uint8_t* states, bool is_recorded);

    /// Whether this access has to be recorded. Throws RunAgain on a write to an array that was assumed to be read-only.
    bool is_recorded(bool writes);
    Page& page_at(Word offset);
    /// Saves the pages that a write is about to change, so that the launch can be undone.
    void save(const MemoryRequest& request);
    [[nodiscard]] std::uint8_t* states() const { return states_; }

   private:
    friend GlobalShadow;
    enum class Use : std::uint8_t { kNone, kOnlyRead, kRecorded, kWrittenTooLate };

    Region region_;
    std::uint8_t* states_;
    std::atomic<Use> use_;
    std::unique_ptr<Page*, decltype(&std::free)> table_{nullptr, std::free};
    std::mutex mutex_;
    std::deque<std::pair<Word, Page>> pages_;  // each with its offset
  };

  /// `recorded` says which arrays, by their addresses, are recorded from the start.
  GlobalShadow(UnwrittenMemory& unwritten, std::function<bool(Word)> recorded)
      : unwritten_(&unwritten), recorded_(std::move(recorded)) {}

  Array& array_of(const Region& region);
  /// Calls `use(flags, address)` with the map of all flags, under a lock.
  void with_flag(Word address, const auto& use) {
    const std::scoped_lock lock(mutex_);
    use(flags_, address);
  }

  // These are for when the launch is over.

  /// Undoes its writes.
  void restore(const Memory& memory);
  /// Accepts its writes, and stops tracking the arrays that are now fully initialized.
  void keep_writes();
  /// The addresses of the arrays that were assumed to be read-only and were then written.
  [[nodiscard]] std::vector<Word> written_too_late() const;

 private:
  UnwrittenMemory* unwritten_;
  std::function<bool(Word)> recorded_;
  std::mutex mutex_;
  std::map<Word, Array> arrays_;
  std::unordered_map<Word, Flag> flags_;
};

}  // namespace kernelscope::emulator
