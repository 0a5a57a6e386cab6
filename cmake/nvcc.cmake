# The CUDA language and runtime, where there is a toolkit. The runtime is linked statically and looks for the driver only
# when a GPU is asked for, so the result runs on any machine.

if(NOT UNSHIMMER_NVCC OR UNSHIMMER_SANITIZE)
    return()
endif()

find_program(UNSHIMMER_NVCC_PATH nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(UNSHIMMER_NVCC_PATH AND NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${UNSHIMMER_NVCC_PATH})
endif()
if(CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
    set(CMAKE_CUDA_ARCHITECTURES "75-virtual;90-real" CACHE STRING "The GPUs that our kernels are compiled for")
    set(CMAKE_CUDA_STANDARD 20)
    set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
    set(CMAKE_CUDA_RUNTIME_LIBRARY None)  # a target that needs it links CUDA::cudart_static
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
endif()
