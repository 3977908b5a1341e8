include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
embed_files(embedded_source FILES ${shaders} NAMED regular.font "${INTER_REGULAR}" semibold.font "${INTER_SEMIBOLD}")

# All but main(), so that the tests can link it.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp demos/*/*.cpp)
add_library(kernelscope_app STATIC ${sources} "${embedded_source}")
target_compile_definitions(kernelscope_app PRIVATE KERNELSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(kernelscope_app PUBLIC kernelscope_kernels kernelscope_dependencies)

add_executable(kernelscope main.cpp)
target_link_libraries(kernelscope PRIVATE kernelscope_app)
set_target_properties(kernelscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS kernelscope)
