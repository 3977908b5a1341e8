// Which words of a kernel's argument may be pointers. Its bytes cannot tell: a narrow member shares its word with
// padding, which may hold the remains of a placeholder. So the members' types are probed instead.
#pragma once

namespace kernelscope::live {

inline constexpr unsigned char kNarrowMark = 1;

template <typename T>
concept Narrow = alignof(T) < sizeof(Word);

/// Initialises any member of a struct: one that cannot hold a pointer with marks, and any other with zeros. It does not
/// convert to a wide struct or an array, so that braces take those apart.
struct Marker {
  template <typename T>
    requires(__is_trivially_copyable(T) && (Narrow<T> || __is_union(T) || !__is_aggregate(T)))
  __device__ operator T() const {  // NOLINT(misc-explicit-constructor)
    // A T may have no default constructor, and NVRTC before 12.3 has no __builtin_bit_cast.
    alignas(T) unsigned char marks[sizeof(T)];  // NOLINT(modernize-avoid-c-arrays)
    memset(marks, Narrow<T> ? kNarrowMark : 0, sizeof(marks));
    return static_cast<T&&>(*reinterpret_cast<T*>(marks));
  }
};

template <typename T, typename... Markers>
concept TakesMarkers = requires { T{Markers()...}; };

/// A bit for each word of a T that starts with a narrow member.
template <typename T, typename... Markers>
__device__ Word narrow_words() {
  constexpr int kMaxMarkers = 128;  // within the compilers' depth of templates
  // Too few fail as well, if they leave out a member that has no default.
  constexpr bool kIsFull = TakesMarkers<T, Markers...> && !TakesMarkers<T, Markers..., Marker>;
  if constexpr (!kIsFull && sizeof...(Markers) < kMaxMarkers) {
    return narrow_words<T, Markers..., Marker>();
  } else if constexpr (TakesMarkers<T, Markers...>) {
    const T marked{Markers()...};
    Word words = 0;
    for (size_t word = 0; word < sizeof(T) / sizeof(Word); ++word) {
      if (reinterpret_cast<const unsigned char*>(&marked)[word * sizeof(Word)] == kNarrowMark) words |= 1ULL << word;
    }
    return words;
  } else {
    return 0;
  }
}

template <typename T>
inline constexpr bool kMayPoint = __is_class(T) && !Narrow<T>;
template <typename T>
inline constexpr bool kMayPoint<T*> = true;

template <typename T>
__device__ Word pointer_words() {
  Word words = 0;
  if constexpr (kMayPoint<T>) {
    words = ~0ULL >> (64 - (sizeof(T) / sizeof(Word)));  // NOLINT(bugprone-sizeof-expression): T may be a pointer
    if constexpr (__is_aggregate(T)) words &= ~narrow_words<T>();
  }
  return words;
}

}  // namespace kernelscope::live
