cmake_minimum_required(VERSION 3.25)
project(use_kernels LANGUAGES CXX)

find_package(kernelscope REQUIRED COMPONENTS kernels)
add_executable(use_kernels main.cpp)
target_link_libraries(use_kernels PRIVATE kernelscope::kernels)
