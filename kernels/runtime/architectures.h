// Which cards this build has code for.
#pragma once

namespace kernelscope {

/// The oldest one that the kernels were compiled for, such as 75 for sm_75. Their code cannot run on any older card.
/// It is 0 in a build without CUDA, or if CMake was given a word such as "native" in place of numbers.
int oldest_architecture();

}  // namespace kernelscope
