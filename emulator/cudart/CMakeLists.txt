# A replacement for CUDA's runtime library, which runs a program's kernels on the emulator.
host_sources(sources *)
add_library(kernelscope_cudart_objects OBJECT ${sources})
set_target_properties(kernelscope_cudart_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(kernelscope_cudart_objects SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(kernelscope_cudart_objects PUBLIC kernelscope_emulator)
# Programs still call the deprecated functions, so those are defined too.
target_compile_definitions(kernelscope_cudart_objects PRIVATE CUDA_ENABLE_DEPRECATED)
# A program spends its time in the emulator, and not here.
target_compile_options(kernelscope_cudart_objects PRIVATE -O1)
target_precompile_headers(kernelscope_cudart_objects PRIVATE
  <algorithm> <atomic> <chrono> <deque> <functional> <map> <memory> <mutex> <optional> <span> <string> <thread>
  <unordered_map> <vector> <cuda_runtime_api.h>)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
add_library(kernelscope_cudart SHARED)
target_link_libraries(kernelscope_cudart PRIVATE kernelscope_cudart_objects)
target_link_options(kernelscope_cudart PRIVATE "LINKER:--version-script=${exports}" LINKER:--no-undefined)
set_target_properties(kernelscope_cudart PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" LINK_DEPENDS "${exports}")
