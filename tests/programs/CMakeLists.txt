# Programs that the tests run, or that a developer runs for longer than a test may.

# kernelscope itself, with each function that faults.cpp stands in for redirected by the linker.
add_executable(kernelscope_with_faults faults.cpp "${PROJECT_SOURCE_DIR}/app/main.cpp")
target_link_libraries(kernelscope_with_faults PRIVATE kernelscope_app)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS faults.cpp)
file(READ faults.cpp text)
string(REGEX MATCHALL "STAND_IN\\([A-Za-z0-9]+\\)\\(" functions "${text}")
string(REGEX REPLACE "STAND_IN\\(([A-Za-z0-9]+)\\)\\(" "LINKER:--wrap=\\1,--wrap=\\1_v2" wraps "${functions}")
target_link_options(kernelscope_with_faults PRIVATE ${wraps})

find_package(X11 REQUIRED)
add_executable(kernelscope_soak soak.cpp x_user.cpp)
target_link_libraries(kernelscope_soak PRIVATE kernelscope_app X11::X11)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(kernelscope_fuzz fuzz.cpp ../support/parsers.cpp ../support/ptx.cpp)
  target_link_libraries(kernelscope_fuzz PRIVATE kernelscope_app)
  target_link_options(kernelscope_fuzz PRIVATE -fsanitize=fuzzer)
endif()
