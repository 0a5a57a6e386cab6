cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "The driver compiles this for any later GPU")
project(vignette LANGUAGES CXX CUDA)

find_package(unshimmer REQUIRED)
find_package(CUDAToolkit REQUIRED)

add_library(vignette MODULE vignette.cpp kernel.cu)
target_link_libraries(vignette PRIVATE unshimmer::sdk CUDA::cudart_static)
set_target_properties(vignette PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
