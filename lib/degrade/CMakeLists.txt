unshimmer_add_library(degrade
    SOURCES
        elastic.cpp fourier.cpp mount.cpp operations.cpp pupil.cpp tilt.cpp turbulence.cpp varying_blur.cpp zernike.cpp
        device/operations.cpp
    LIBRARIES unshimmer::imaging opencv_core opencv_imgproc opencv_imgcodecs PkgConfig::libav)

# The kernels are compiled wherever nvcc is found, and used where OpenCV has its cuda modules too.
if(CMAKE_CUDA_COMPILER)
    unshimmer_add_library(degrade_kernels SOURCES device/kernels.cu LIBRARIES CUDA::cudart_static)
endif()
unshimmer_add_library(degrade_queue SOURCES device/queue.cpp LIBRARIES opencv_core)
if(TARGET unshimmer_degrade_kernels AND TARGET opencv_cudaarithm AND TARGET opencv_cudawarping)
    target_compile_definitions(unshimmer_degrade_queue PRIVATE UNSHIMMER_CV_CUDA)
    target_link_libraries(unshimmer_degrade_queue PRIVATE unshimmer::degrade_kernels opencv_cudaarithm opencv_cudawarping)
endif()
