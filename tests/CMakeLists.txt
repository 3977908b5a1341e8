find_package(GTest REQUIRED)
include(GoogleTest)

# The tests' own code is not hot, and compiles in half the time unoptimised.
add_compile_options(-O0)
add_subdirectory(programs)

# A test file takes far longer over the templates of GoogleTest and JSON than over its own code, so they share units.
file(GLOB folders LIST_DIRECTORIES ON RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *)
list(FILTER folders EXCLUDE REGEX "^programs$|\\.")
list(TRANSFORM folders APPEND "/*")
host_sources(sources * modes/*files_test modes/[a-m]* ${folders})
add_executable(kernelscope_tests ${sources})
target_link_libraries(kernelscope_tests PRIVATE kernelscope_app GTest::gmock GTest::gtest_main)
add_dependencies(kernelscope_tests kernelscope kernelscope_with_faults kernelscope_soak)
target_precompile_headers(kernelscope_tests PRIVATE <filesystem> <random> <gmock/gmock.h>)

set(KERNELSCOPE_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH
    "Public sample files; the tests that read them are skipped if it is absent")
target_compile_definitions(kernelscope_tests PRIVATE
  KERNELSCOPE_PROGRAM="$<TARGET_FILE:kernelscope>"
  KERNELSCOPE_WITH_FAULTS="$<TARGET_FILE:kernelscope_with_faults>"
  KERNELSCOPE_SOAK="$<TARGET_FILE:kernelscope_soak>"
  KERNELSCOPE_BUILD="${PROJECT_BINARY_DIR}"
  KERNELSCOPE_SOURCE="${PROJECT_SOURCE_DIR}"
  KERNELSCOPE_TEST_DATA="${KERNELSCOPE_TEST_DATA}")

# Tests run side by side, where threads that spin at a barrier would take each other's cores.
gtest_discover_tests(kernelscope_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 300 ENVIRONMENT OMP_WAIT_POLICY=passive)
