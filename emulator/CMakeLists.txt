# The emulator needs only a compiler. Its replacement for CUDA's runtime also needs that runtime's headers.
find_package(Threads REQUIRED)

host_sources(sources * ptx/* machine/* decode/* analysis/* instructions/[a-c]* instructions/[d-h]* instructions/*)
host_sources(cold_sources guard/*)
# A file must match its precompiled header: with GCC in whether it is optimised at all, and with clang in the level.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[23]")
  set_property(SOURCE ${cold_sources} PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endif()
add_library(kernelscope_emulator STATIC ${sources} ${cold_sources})
set_target_properties(kernelscope_emulator PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(kernelscope_emulator PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(kernelscope_emulator PUBLIC Threads::Threads)
# A register's bytes are read as whatever type an instruction has, and a product is fused only where the PTX says so.
# Without errno and traps, the loops over the lanes vectorise.
target_compile_options(kernelscope_emulator PRIVATE -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)
# As a call of memcpy, a copy between registers would move 16 bytes at a time, and the wider reads after it would stall.
target_compile_options(kernelscope_emulator PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>)
# GCC 12 sees an impossible overlap in "text" + std::string.
target_compile_options(kernelscope_emulator PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow;-Wno-array-bounds>")
target_precompile_headers(kernelscope_emulator PRIVATE
  <algorithm> <atomic> <chrono> <cmath> <deque> <functional> <map> <memory> <mutex> <optional> <span> <string> <unordered_map> <vector>)

if(KERNELSCOPE_HAS_CUDA)
  add_subdirectory(cudart)
endif()
