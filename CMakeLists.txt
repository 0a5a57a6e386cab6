cmake_minimum_required(VERSION 3.28)
project(unshimmer VERSION 0.1.0 LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(UNSHIMMER_ENGINE_ONLY "Build only the engine and the basic nodes" OFF)
option(UNSHIMMER_NVCC "Compile for CUDA devices if nvcc is found" ON)
set(UNSHIMMER_SANITIZE "" CACHE STRING "A value for -fsanitize")

include(cmake/settings.cmake)
include(cmake/nvcc.cmake)
include(cmake/targets.cmake)

find_package(Boost CONFIG REQUIRED COMPONENTS filesystem program_options)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
get_filename_component(UNSHIMMER_ENVIRONMENT ${fmt_DIR}/../../.. REALPATH)  # the prefix that holds the libraries
if(NOT UNSHIMMER_ENGINE_ONLY)
    find_package(OpenCV 4.13 CONFIG REQUIRED)
    if(TARGET opencv_cudaarithm)
        # OpenCV finds CUDA's libraries by its own search path, but the linker looks only under its system root.
        add_link_options(LINKER:--allow-shlib-undefined)
    endif()
endif()

# Everything that the program needs at run time.
add_custom_target(product ALL)

add_custom_target(layers COMMAND ${CMAKE_COMMAND} -D ROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/layers.cmake
    COMMENT "Checking what each folder includes" VERBATIM)
add_dependencies(product layers)

add_subdirectory(device)
add_subdirectory(plugins)
add_subdirectory(lib)
add_subdirectory(graph)
add_subdirectory(nodes)
add_subdirectory(share)
if(NOT UNSHIMMER_ENGINE_ONLY)
    add_subdirectory(kit)
    add_subdirectory(tools)
    add_subdirectory(commands)
    add_subdirectory(cli)
    if(NOT UNSHIMMER_SANITIZE)  # Python itself is built without one
        add_subdirectory(python)
    endif()
    include(cmake/install.cmake)
endif()
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
