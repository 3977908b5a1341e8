// How plan()'s launches and a file's parameters become the records that the program reads.
#pragma once

namespace kernelscope::live {

template <int Bytes>
__device__ void copy_text(char (&to)[Bytes], const char* text) {  // NOLINT(modernize-avoid-c-arrays)
  int length = 0;
  for (; length + 1 < Bytes && text[length] != 0; ++length) to[length] = text[length];
  to[length] = 0;
}

__device__ inline bool is_same_text(const char* kept, const char* text) {
  int length = 0;
  while (kept[length] != 0 && kept[length] == text[length]) ++length;
  return kept[length] == text[length] || length + 1 == kNameBytes;
}

template <typename T>
__device__ T* placeholder(int slot) {
  const Word address = kFirstPlaceholder + (slot * kSlotSpan) + (kSlotSpan / 2);
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Its symbol spells out the kernel's, which is how the program finds the kernel for a tag's address.
template <auto& Kernel>
__device__ char kernel_tag;

/// Takes a launch's arguments, converted as a call of the kernel would convert them.
template <typename... Argument>
class [[nodiscard("give the kernel's arguments: launch<kernel>(blocks, threads)(...)")]] Arguments {
  static_assert(sizeof...(Argument) <= kMaxArguments &&
                    ((sizeof(Argument) + alignof(Argument) - 1) + ... + 0) <= kMaxArgumentBytes,
                "a kernel takes at most 32 arguments, of about 500 bytes in all");

 public:
  __device__ explicit Arguments(Launch& launch) : launch_(&launch) {}
  __device__ void operator()(Argument... arguments) { (append(arguments), ...); }

 private:
  template <typename T>
  __device__ void append(const T& argument) {
    const size_t offset = (used_ + alignof(T) - 1) / alignof(T) * alignof(T);
    used_ = offset + sizeof(T);
    memcpy(launch_->arguments + offset, static_cast<const void*>(&argument), sizeof(T));
    launch_->offsets[launch_->argument_count++] = offset;
    launch_->pointer_words |= pointer_words<T>() << (offset / sizeof(Word));
  }

  Launch* launch_;
  size_t used_ = 0;
};

template <typename... Argument>
__device__ Arguments<Argument...> arguments_for(void (*kernel)(Argument...));

/// Past the limit it overwrites the last launch; the program sees the count and refuses the plan.
template <auto& Kernel>
__device__ auto record(Plan& plan, Launch::Kind kind, dim3 blocks, dim3 threads, unsigned shared_bytes = 0,
                       const char* label = "", CheckTerms check = {}) {
  Launch& launch = plan.launches[min(plan.outline.launch_count++, kMaxLaunches - 1)];
  launch.kernel = reinterpret_cast<Word>(&kernel_tag<Kernel>);
  copy_text(launch.label, label);
  launch.kind = kind;
  launch.blocks = {blocks.x, blocks.y, blocks.z};
  launch.threads = {threads.x, threads.y, threads.z};
  launch.shared_bytes = shared_bytes;
  launch.check = check;
  launch.argument_count = 0;
  launch.pointer_words = 0;
  return decltype(arguments_for(Kernel))(launch);
}

// The overloads are the types that a parameter may have.
__device__ inline Declared::Type type_of(const int* /*value*/) { return Declared::Type::kInteger; }
__device__ inline Declared::Type type_of(const float* /*value*/) { return Declared::Type::kFloat; }
__device__ inline Declared::Type type_of(const double* /*value*/) { return Declared::Type::kDouble; }
__device__ inline Declared::Type type_of(const bool* /*value*/) { return Declared::Type::kSwitch; }
__device__ inline Declared::Type type_of(const float3* /*value*/) { return Declared::Type::kColor; }

template <typename T>
__device__ void declare(Declarations& all, const char* name, T initial, double least, double most, const char* help) {
  Declared& declared = all.parameters[min(all.count++, kMaxParameters - 1)];
  copy_text(declared.name, name);
  copy_text(declared.help, help);
  declared.type = type_of(&initial);
  for (int i = 0; i < kParts<T>; ++i) declared.initial[i] = part_of(initial, i);
  declared.least = least;
  declared.most = most;
}

/// NVRTC has no __COUNTER__. Instead each parameter adds an overload for the next rank, which calls the one before;
/// a call with the top rank finds the latest.
template <int Number>
struct Rank : Rank<Number - 1> {
  using Next = Rank<Number + 1>;
};
template <>
struct Rank<0> {
  using Next = Rank<1>;
};
using TopRank = Rank<kMaxParameters + 1>;

}  // namespace kernelscope::live

namespace ks_values {
__device__ inline auto ks_declare_to(kernelscope::live::Rank<0> rank, kernelscope::live::Declarations* /*all*/) {
  return rank;
}
}  // namespace ks_values

#define KS_DECLARE(Type, name, ...)                                                                            \
  static_assert(sizeof(#name) <= kernelscope::live::kNameBytes, "the name is too long");                       \
  namespace ks_values {                                                                                        \
  __constant__ Type name;                                                                                      \
  using Before_##name = decltype(ks_declare_to(kernelscope::live::TopRank(), nullptr));                        \
  __device__ inline auto ks_declare_to(Before_##name::Next ks_rank, kernelscope::live::Declarations* ks_all) { \
    ks_declare_to(Before_##name(), ks_all);                                                                    \
    kernelscope::live::declare<Type>(*ks_all, #name, __VA_ARGS__);                                             \
    return ks_rank;                                                                                            \
  }                                                                                                            \
  }                                                                                                            \
  using ks_values::name
