// What the checks remember about memory, beside the memory itself.
#pragma once

#include <set>

#include "emulator/analysis/ordering.h"
#include "emulator/analysis/request.h"
#include "emulator/analysis/unwritten_memory.h"

namespace kernelscope::emulator {

/// A Stamp and the number of an access, packed together; 0 for none.
using Record = Word;

/// The accesses that each word of a kibibyte has had. Once something smaller is accessed, each half or byte has its
/// own.
class ShadowPage {
 public:
  static constexpr Word kBytes = 1024;
  /// A cell remembers its last plain write, and two other accesses: those that are furthest apart.
  enum Plane : std::uint8_t { kWrite, kFirstOther, kSecondOther };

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
  /// The usual case, for `count` neighbouring lanes that access as many neighbouring cells: none of those has a record
  /// of another thread. Then this records the accesses and returns true. `record` is the first lane's, and its
  /// `thread_bits` say whose it is.
  bool try_run(Plane plane, Word cell, int count, Record record, Word thread_bits);
  void clear();

 private:
  using Records = std::unique_ptr<Record[]>;  // NOLINT(modernize-avoid-c-arrays)

  [[nodiscard]] Records new_plane() const;
  void split_cells(unsigned bits);

  std::array<Records, 3> planes_;
  unsigned cell_bits_ = 2;
};

/// Thrown to give up a launch and run it again, from the memory that it began with.
struct RunAgain : std::exception {};

/// The shadow of global memory during one launch. Any thread may use it.
///
/// Most arrays are only read, and those cannot race. So reads are recorded only once an array has been written. If it
/// turns out to be written after it has been read, the launch runs again and records it from the start.
class GlobalShadow {
 public:
  struct Page {
    std::atomic_flag is_locked;
    ShadowPage shadow;
    std::atomic<bool> is_saved = false;
    std::vector<std::byte> saved;  // as the launch found it; empty for zeros
    std::vector<std::uint8_t> saved_states;

    void lock();
    void unlock() { is_locked.clear(std::memory_order_release); }
  };

  class Array {
   public:
    Array(const Region& region, std::uint8_t* states, bool is_recorded);

    /// Whether this access has to be recorded. Throws RunAgain.
    bool is_recorded(bool writes);
    Page& page_at(Word offset);
    /// Keeps what a write is about to replace.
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
  /// Calls `use` with the flag at that address, while no other thread can.
  void with_flag(Word address, const auto& use) {
    const std::scoped_lock lock(mutex_);
    use(flags_, address);
  }

  // These are for when the launch is over.

  /// Undoes its writes.
  void restore(const Memory& memory);
  void keep_writes();
  [[nodiscard]] std::vector<Word> written_too_late() const;

 private:
  UnwrittenMemory* unwritten_;
  std::function<bool(Word)> recorded_;
  std::mutex mutex_;
  std::map<Word, Array> arrays_;
  std::unordered_map<Word, Flag> flags_;
};

}  // namespace kernelscope::emulator
