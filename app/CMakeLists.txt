include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
file(GLOB texts CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/shaders/*" "${PROJECT_SOURCE_DIR}/assets/live/*.cu" live/prelude/*.h report/*.css serve/page.*)
set(named regular.font "${INTER_REGULAR}" semibold.font "${INTER_SEMIBOLD}" code.font "${JETBRAINS_MONO}")
# For the window's source view.
file(GLOB kernel_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ../kernels/*/*.cu ../kernels/*/*.cuh ../kernels/*/*.h)
foreach(file IN LISTS kernel_files)
  list(APPEND named "${file}" "${PROJECT_SOURCE_DIR}/${file}")
endforeach()
embed_files(embedded_source FILES ${texts} NAMED ${named})

# All but main(), so that the tests can link it.
host_sources(configured_sources modes/emulated os/toolkit)
# Most of it is not hot, and full optimisation would double its time to compile.
host_sources(hot_sources serve/frame_encoder gl/render_target demos/compute/sort_keys demos/compute/reduce_input
  demos/filters/npp demos/filters/*s demos/filters/filter*)
host_sources(coldest_sources check/* cli/* modes/* report/* serve/* ui/* window/*)
host_sources(cold_sources core/* gl/* live/* demos/compute/align* demos/compute/ode* demos/compute/reduce*
  demos/compute/* demos/filters/* demos/nbody/* demos/raytracer/* demos/sine/* demos/volumes/lyapunov* demos/volumes/f*
  demos/* io/paf io/mesh/gltf_[dm]* os/*)
host_sources(other_sources demos/volumes/* io/* io/image/* io/mesh/gltf* io/mesh/* io/table/* paint/* */* */*/*)
set(sources ${configured_sources} ${hot_sources} ${coldest_sources} ${cold_sources} ${other_sources})
file(GLOB paint_files CONFIGURE_DEPENDS paint/*.cu)
kernel_sources(paint_sources ${paint_files})
add_library(kernelscope_paint OBJECT ${paint_sources})
target_link_libraries(kernelscope_paint PRIVATE kernelscope_kernels)
target_compile_options(kernelscope_paint PRIVATE "${KERNELSCOPE_KERNEL_OPTIONS}")
add_library(kernelscope_app STATIC ${sources} "${embedded_source}" $<TARGET_OBJECTS:kernelscope_paint>)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_options(kernelscope_app PRIVATE -O0)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU) # clang needs one level for a file and its precompiled header
  set_property(SOURCE ${cold_sources} PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
  set_property(SOURCE ${coldest_sources} PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-Og>)
endif()
# Parsing these anew for each file would take half the build.
target_precompile_headers(kernelscope_app PRIVATE
  <algorithm> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <optional> <ranges> <span> <string>
  <variant> <vector> <fmt/format.h>)
target_compile_definitions(kernelscope_app PRIVATE KERNELSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(kernelscope_app PUBLIC kernelscope_kernels kernelscope_emulator kernelscope_dependencies)
target_include_directories(kernelscope_app PUBLIC "${PROJECT_SOURCE_DIR}/include")
set_property(SOURCE ${configured_sources} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
set_property(SOURCE modes/emulated.cpp PROPERTY COMPILE_DEFINITIONS KERNELSCOPE_OLDEST_ARCHITECTURE=${KERNELSCOPE_OLDEST_ARCHITECTURE})
if(KERNELSCOPE_HAS_CUDA)
  set_property(SOURCE os/toolkit.cpp PROPERTY COMPILE_DEFINITIONS
    KERNELSCOPE_NVCC="${CMAKE_CUDA_COMPILER}" KERNELSCOPE_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
endif()

add_executable(kernelscope main.cpp)
target_link_libraries(kernelscope PRIVATE kernelscope_app)
# main.cpp gives the reason. A plugin brings its own copy, so this one's symbols are hidden.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libgomp.a OUTPUT_VARIABLE gomp OUTPUT_STRIP_TRAILING_WHITESPACE)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND EXISTS "${gomp}")
  target_link_options(kernelscope PRIVATE "LINKER:--whole-archive,${gomp},--no-whole-archive,--exclude-libs=libgomp.a,--as-needed")
endif()
# A plugin finds the host's functions in the program, so none may be left out.
set_target_properties(kernelscope PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
  ENABLE_EXPORTS ON
  LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,kernelscope_app,kernelscope_kernels")

# It takes only what it calls, so it starts where there is no OpenGL.
add_executable(kernelscope-check check_main.cpp)
target_link_libraries(kernelscope-check PRIVATE kernelscope_app)
target_link_options(kernelscope-check PRIVATE LINKER:--as-needed)
set_target_properties(kernelscope-check PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(kernelscope kernelscope-check)

if(TARGET kernelscope_cudart)
  # For --device=emulator. The emulator's objects define every function of CUDA's runtime that the program calls, so
  # the linker takes nothing from the real one.
  add_executable(kernelscope-emulated main.cpp $<TARGET_OBJECTS:kernelscope_cudart_objects>)
  target_link_libraries(kernelscope-emulated PRIVATE kernelscope_app)
  set_target_properties(kernelscope-emulated PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  add_dependencies(kernelscope kernelscope-emulated kernelscope_cudart)
endif()
