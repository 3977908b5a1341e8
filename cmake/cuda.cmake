# Enables CUDA if there is an nvcc that works, and sets KERNELSCOPE_HAS_CUDA and KERNELSCOPE_OLDEST_ARCHITECTURE. Until
# it finds one, it looks again at every configure.
include("${CMAKE_CURRENT_LIST_DIR}/choose_cuda.cmake")
set(KERNELSCOPE_HAS_CUDA OFF)
set(KERNELSCOPE_OLDEST_ARCHITECTURE 0)

if(KERNELSCOPE_CUDA AND NOT CMAKE_CUDA_COMPILER)
  kernelscope_choose_nvcc(nvcc)
  if(nvcc)
    set(CMAKE_CUDA_COMPILER "${nvcc}" CACHE FILEPATH "CUDA compiler" FORCE)
  endif()
endif()
if(NOT KERNELSCOPE_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Building without CUDA: every demo runs on the CPU")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  kernelscope_choose_architectures("${CMAKE_CUDA_COMPILER}" architectures)
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPU architectures to compile for")
endif()

# Static, and never libcuda, so that one binary starts with or without a driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
# CMake 3.25 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
find_package(CUDAToolkit 12 REQUIRED)
set(KERNELSCOPE_HAS_CUDA ON)
message(STATUS "Building with CUDA ${CUDAToolkit_VERSION} (${CMAKE_CUDA_COMPILER}) for ${CMAKE_CUDA_ARCHITECTURES}")

# A word such as "native" has no number.
string(REGEX MATCHALL "[0-9]+" architectures "${CMAKE_CUDA_ARCHITECTURES}")
if(architectures)
  list(SORT architectures COMPARE NATURAL)
  list(GET architectures 0 KERNELSCOPE_OLDEST_ARCHITECTURE)
endif()
