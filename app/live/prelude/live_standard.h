// Stands in for the standard headers that CUDA files include by habit; NVRTC has none.
#pragma once

// NOLINTBEGIN(readability-identifier-naming)
using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = long long;
using uint64_t = unsigned long long;
// NOLINTEND(readability-identifier-naming)

#define M_PI 3.14159265358979323846
#define FLT_MAX 3.402823466e+38F
#define FLT_EPSILON 1.192092896e-07F
#ifndef INT_MAX
#define INT_MAX 0x7fffffff
#endif
#ifndef INFINITY
#define INFINITY __int_as_float(0x7F800000)
#endif
#ifndef NAN
#define NAN __int_as_float(0x7FC00000)
#endif
