# Needs only a compiler.
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS *.cu)
if(KERNELSCOPE_HAS_CUDA)
  # It must not share the inexact arithmetic of the rest of its folder.
  set(compiled_alone "${CMAKE_CURRENT_SOURCE_DIR}/raytracer/develop.cu")
  list(REMOVE_ITEM kernel_files ${compiled_alone})
endif()
# nvcc spends longer on the headers than on any of these folders, so several share a unit.
foreach(group "pattern;peak;picture;sine;volume;lyapunov" "align;nonce;sobel;sort" "histogram;reduce" "fusion;summed_area")
  foreach(folder IN LISTS group)
    list(JOIN group _ unit_of_${folder})
  endforeach()
endforeach()
kernel_sources(kernel_sources ${kernel_files})

add_library(kernelscope_kernels STATIC ${host_sources} ${kernel_sources} ${compiled_alone})
set_target_properties(kernelscope_kernels PROPERTIES EXPORT_NAME kernels POSITION_INDEPENDENT_CODE ON)
target_include_directories(kernelscope_kernels PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_compile_features(kernelscope_kernels INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
target_compile_definitions(kernelscope_kernels PUBLIC KERNELSCOPE_CUDA=$<BOOL:${KERNELSCOPE_HAS_CUDA}>)
target_link_libraries(kernelscope_kernels PUBLIC OpenMP::OpenMP_CXX)
# Without errno and traps, loops with sqrt or a comparison vectorise. No result changes.
# The triangle test is watertight only if no products are fused.
set(kernel_options
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math;-fno-semantic-interposition;-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-math-errno,-fno-trapping-math,-fno-semantic-interposition,-ffp-contract=off,${OpenMP_CXX_FLAGS}>")
target_compile_options(kernelscope_kernels PRIVATE "${kernel_options}")
set(KERNELSCOPE_KERNEL_OPTIONS "${kernel_options}" PARENT_SCOPE)

# Parsing these anew for each file would take a third of the build.
foreach(header algorithm array atomic cmath memory span stdexcept string vector)
  target_precompile_headers(kernelscope_kernels PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
endforeach()

set_source_files_properties(runtime/architectures.cpp PROPERTIES
  COMPILE_DEFINITIONS KERNELSCOPE_OLDEST_ARCHITECTURE=${KERNELSCOPE_OLDEST_ARCHITECTURE} SKIP_PRECOMPILE_HEADERS ON)

# GCC would fuse two steps of the map into one scalar loop, ten times slower.
set_property(SOURCE lyapunov/lyapunov_cpu.cpp PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-loop-unroll-and-jam>)

if(KERNELSCOPE_HAS_CUDA)
  # Quotients, roots and sines within a few roundings take a third off a path's time. Watertightness needs none of them.
  set_property(SOURCE "${CMAKE_CURRENT_BINARY_DIR}/raytracer.cu" PROPERTY
    COMPILE_OPTIONS --use_fast_math)
  # Line information lets ncu and compute-sanitizer name source lines. The emulator reads only uncompressed PTX.
  target_compile_options(kernelscope_kernels PUBLIC
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-lineinfo;-Xfatbin=-compress=false>")
  if(KERNELSCOPE_CUB)
    target_compile_definitions(kernelscope_kernels PUBLIC $<BUILD_INTERFACE:KERNELSCOPE_CUB=1>)
  endif()
  target_link_libraries(kernelscope_kernels PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
endif()
