cmake_minimum_required(VERSION 3.25)
project(plasma LANGUAGES CXX)

find_package(kernelscope REQUIRED)
kernelscope_add_plugin(plasma plasma.cu)
