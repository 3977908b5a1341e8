# The program in the wheel. It needs only a C++ compiler: pip fetches the headers, as pyproject.toml lists them.
set(KERNELSCOPE_EMULATOR_FROM "" CACHE PATH "A finished build with CUDA 13, whose emulator is taken and not compiled again")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11)
  message(FATAL_ERROR "kernelscope needs g++ 11 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "On a cluster, try 'module load gcc'; or name another compiler in CXX.")
endif()
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

# scikit-build-core puts pip's folder in CMAKE_PREFIX_PATH. The system's copies may be of any version, so they are left out.
set(from_pip PATHS ${CMAKE_PREFIX_PATH} NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_path(fmt_headers fmt/format.h PATH_SUFFIXES cmeel.prefix/include ${from_pip})
find_path(json_headers nlohmann/json.hpp PATH_SUFFIXES nlohmann_json/include ${from_pip})
find_path(CUDAToolkit_INCLUDE_DIRS cuda_runtime_api.h PATH_SUFFIXES nvidia/cu13/include ${from_pip})
# The checker asks the real runtime which card this machine has, if any.
find_library(real_runtime libcudart_static.a PATH_SUFFIXES nvidia/cu13/lib ${from_pip})

if(KERNELSCOPE_EMULATOR_FROM)
  set(emulator "${KERNELSCOPE_EMULATOR_FROM}/emulator/libkernelscope_emulator.a")
  install(PROGRAMS "${KERNELSCOPE_EMULATOR_FROM}/libkernelscope_cudart.so" DESTINATION kernelscope/bin)
else()
  set(KERNELSCOPE_HAS_CUDA ON)
  add_subdirectory(../emulator emulator)
  set(emulator kernelscope_emulator)
  install(TARGETS kernelscope_cudart DESTINATION kernelscope/bin)
endif()

# Of these two folders the checker takes only some files, since others need the image libraries or the demos' kernels.
set(core console emulation exit_status json names rerun setup units value)
list(TRANSFORM core REPLACE ".+" "app/core/\\0.cpp")
set(runtime architectures cuda_check device free_memory memory)
list(TRANSFORM runtime REPLACE ".+" "kernels/runtime/\\0.cpp")
host_sources(sources ../app/check/* ../app/report/* ../app/os/*)
unity_source(sources core.cpp ${core})
unity_source(sources runtime.cpp ${runtime})
include(../cmake/embed.cmake)
embed_files(embedded_source FILES "${PROJECT_SOURCE_DIR}/app/report/report.css")

add_executable(kernelscope-check ../app/check_main.cpp ${sources} "${embedded_source}")
target_include_directories(kernelscope-check PRIVATE "${PROJECT_SOURCE_DIR}")
target_include_directories(kernelscope-check SYSTEM PRIVATE "${fmt_headers}" "${json_headers}" "${CUDAToolkit_INCLUDE_DIRS}")
# It has no kernels of its own, so no card is too old for it.
target_compile_definitions(kernelscope-check PRIVATE KERNELSCOPE_CUDA=1 KERNELSCOPE_OLDEST_ARCHITECTURE=0)
# pip removes fmt's shared library when the build is over.
target_compile_definitions(kernelscope-check PRIVATE FMT_HEADER_ONLY)
# It mostly waits for nvcc and the emulator, and full optimization would double its time to compile.
target_compile_options(kernelscope-check PRIVATE -Og)
target_precompile_headers(kernelscope-check PRIVATE
  <algorithm> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <optional> <ranges> <span> <string>
  <variant> <vector> <fmt/format.h> <fmt/ranges.h>)
target_link_libraries(kernelscope-check PRIVATE
  "${emulator}" "${real_runtime}" OpenMP::OpenMP_CXX Threads::Threads rt ${CMAKE_DL_LIBS})
install(TARGETS kernelscope-check DESTINATION kernelscope/bin)
