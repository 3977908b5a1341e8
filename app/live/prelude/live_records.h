// What a live file and the program tell each other. Both compile this header, and NVRTC has no standard library.
#pragma once

// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace kernelscope::live {

using Word = unsigned long long;

inline constexpr int kMaxParameters = 64;
inline constexpr int kMaxStates = 32;
inline constexpr int kMaxLaunches = 1024;
inline constexpr int kMaxArguments = 32;
inline constexpr int kMaxArgumentBytes = 512;
inline constexpr int kNameBytes = 48;
inline constexpr int kHelpBytes = 200;
inline constexpr int kMaxAxes = 4;
/// In place of a cooperative launch's count of blocks.
inline constexpr unsigned kAllThatFit = ~0U;

struct Declared {
  enum class Type { kInteger, kFloat, kDouble, kSwitch, kColor };

  char name[kNameBytes];
  char help[kHelpBytes];
  Type type;
  double initial[3];
  double least;
  double most;
};

struct Declarations {
  int count;
  Declared parameters[kMaxParameters];
};

// plan() runs before its arrays exist and before the canvas is mapped, so the pointers that it gets are placeholders:
// the middle of a range for each slot. The program puts the real addresses into the arguments of each launch.
enum Slot { kCanvasSlot, kUnroundedSlot, kIndicesSlot, kPairsSlot, kFirstStateSlot };
inline constexpr Word kFirstPlaceholder = 0x7FF5ULL << 48U;  // no address, and NaN as a float or a double
inline constexpr Word kSlotSpan = 1ULL << 40U;

struct Extent {
  unsigned x, y, z;
};

/// How a reference's values are compared.
struct CheckTerms {
  Word count;
  int width;  // of an image; 0 for an array
  int components;
  double tolerance;
  Word columns;  // of an array that is a matrix of state; otherwise 0
};

struct Launch {
  enum class Kind { kPlain, kCooperative, kCheck, kFill, kEntry };

  Word kernel;  // the address of its tag
  char label[kNameBytes];
  Kind kind;
  Extent blocks;
  Extent threads;
  unsigned shared_bytes;
  CheckTerms check;
  int argument_count;
  unsigned short offsets[kMaxArguments];
  Word pointer_words;  // a bit for each word of `arguments` that may be a pointer
  alignas(16) unsigned char arguments[kMaxArgumentBytes];
};

struct State {
  enum class Kind { kOther, kSigned, kUnsigned, kFloating };

  char name[kNameBytes];
  Word bytes;
  // The rest is for drawing it.
  Kind kind;
  int number_bytes;
  int parts;     // the numbers in an element, such as 3 for a float3
  Word columns;  // 0 unless it was asked for as rows and columns
};

struct PlanInputs {
  int width, height;
  int coarseness;  // the easy form shades one pixel in this many each way
  int index;
  unsigned seed;
  float time, dt;
  float pointer_x, pointer_y;
  bool pressed;
  void* input;
  int input_width, input_height, input_pitch;
  const float* array;
  int array_shape[kMaxAxes];
  int array_axes;
  int prints;  // how many calls of printf may go through
};

struct Outline {
  enum class Output { kNone, kImage, kPoints, kMesh };

  Output output;
  int outputs;
  int width, height;
  bool is_easy_form;
  Word result;
  int result_shape[3];
  int state_count;  // these two count on past their limits
  int launch_count;
  State states[kMaxStates];
};

struct Plan {
  PlanInputs inputs;
  Outline outline;
  Launch launches[kMaxLaunches];
};

}  // namespace kernelscope::live
// NOLINTEND(modernize-avoid-c-arrays)
