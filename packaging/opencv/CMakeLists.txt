# OpenCV with CUDA, which no package offers: only the modules that unshimmer uses. `make cuda` runs this.

cmake_minimum_required(VERSION 3.28)
project(opencv_cuda LANGUAGES NONE)

set(CUDA_ARCHITECTURES "80-real;90" CACHE STRING "The GPUs to compile for, as CMake names them")
set(CPU_BASELINE AVX2 CACHE STRING "The instructions that the processor must have")

include(ExternalProject)
include(FetchContent)

find_program(nvcc nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(NOT nvcc)
    message(FATAL_ERROR "nvcc was not found. Install CUDA 13.0 and cuDNN 9, and put nvcc on the PATH.")
endif()
file(REAL_PATH ${nvcc} nvcc)

# Has pip download a Python package, unless its file is here already. Further arguments are pip's.
set(packages ${PROJECT_BINARY_DIR}/packages)
function(download_package requirement file)
    if(NOT EXISTS ${packages}/${file})
        execute_process(COMMAND ${CMAKE_PREFIX_PATH}/bin/python -m pip download --no-deps --dest ${packages} ${ARGN}
            ${requirement} COMMAND_ERROR_IS_FATAL ANY)
    endif()
endfunction()

# The Python package's source archive holds OpenCV and its extra modules together. pip runs the archive's set-up script
# to learn its version, and that fails with a later scikit-build.
set(archive opencv_contrib_python-4.13.0.90.tar.gz)
file(WRITE ${packages}/constraints.txt "scikit-build==0.18.1")
download_package(opencv-contrib-python==4.13.0.90 ${archive}
    --no-binary opencv-contrib-python --build-constraint ${packages}/constraints.txt)
FetchContent_Declare(opencv SOURCE_SUBDIR none URL ${packages}/${archive}
    URL_HASH SHA256=177d75b048021df8a2632cb5998b3827a30143f88540be2791cac5497e8592dd)
FetchContent_MakeAvailable(opencv)

# OpenCV needs NPP, which some toolkits leave out. It then gets NVIDIA's own package, installed beside it.
cmake_path(GET nvcc PARENT_PATH toolkit_bin)
find_path(npp_headers npp.h HINTS ${toolkit_bin}/../include PATHS /usr/include /usr/local/cuda/include)
if(NOT npp_headers)
    set(wheel nvidia_npp-13.0.1.2-py3-none-manylinux_2_27_x86_64.whl)
    download_package(nvidia-npp==13.0.1.2 ${wheel})
    file(CREATE_LINK ${packages}/${wheel} ${packages}/npp.zip)  # a name that CMake unpacks
    FetchContent_Declare(npp URL ${packages}/npp.zip
        URL_HASH SHA256=70a53f1eb78a4c4c6a9ad08b50d28fbd1c190e03a4b45a0e0ffbdd794cc919a3)
    FetchContent_MakeAvailable(npp)
    file(COPY ${npp_SOURCE_DIR}/nvidia/cu13/lib DESTINATION ${CMAKE_INSTALL_PREFIX})
    set(npp_flags "-isystem ${npp_SOURCE_DIR}/nvidia/cu13/include")
    foreach(name IN ITEMS nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps)
        list(APPEND settings -DCUDA_${name}_LIBRARY=${CMAKE_INSTALL_PREFIX}/lib/lib${name}.so.13)
    endforeach()
endif()

foreach(part IN ITEMS WITH_CUDA WITH_CUDNN WITH_CUBLAS WITH_CUFFT OPENCV_DNN_CUDA ENABLE_CUDA_FIRST_CLASS_LANGUAGE)
    list(APPEND settings -D${part}=ON)
endforeach()
foreach(part IN ITEMS 1394 ADE AVIF EIGEN FFMPEG FLATBUFFERS GSTREAMER GTK IPP ITT JASPER KLEIDICV LAPACK NVCUVENC NVCUVID
        OBSENSOR OPENCL OPENEXR OPENJPEG V4L VA VA_INTEL VTK)
    list(APPEND settings -DWITH_${part}=OFF)
endforeach()
foreach(part IN ITEMS opencv_apps JAVA PERF_TESTS TESTS)
    list(APPEND settings -DBUILD_${part}=OFF)
endforeach()

list(JOIN CUDA_ARCHITECTURES | architectures)
ExternalProject_Add(opencv
    SOURCE_DIR ${opencv_SOURCE_DIR}/opencv
    BINARY_DIR ${PROJECT_BINARY_DIR}/opencv
    USES_TERMINAL_BUILD ON
    LIST_SEPARATOR |
    CMAKE_ARGS ${settings}
        -DBUILD_LIST=core,imgproc,imgcodecs,dnn,cudev,cudaarithm,cudawarping
        -DOPENCV_EXTRA_MODULES_PATH=${opencv_SOURCE_DIR}/opencv_contrib/modules
        -DCMAKE_BUILD_TYPE=Release
        -DCMAKE_C_COMPILER=${CMAKE_PREFIX_PATH}/bin/gcc
        -DCMAKE_CXX_COMPILER=${CMAKE_PREFIX_PATH}/bin/g++
        -DCMAKE_CUDA_HOST_COMPILER=${CMAKE_PREFIX_PATH}/bin/g++
        -DCMAKE_CUDA_COMPILER=${nvcc}
        -DCMAKE_CUDA_ARCHITECTURES=${architectures}
        "-DCMAKE_CXX_FLAGS=${npp_flags}"
        "-DCMAKE_CUDA_FLAGS=${npp_flags}"
        "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG"
        -DCMAKE_CXX_STANDARD=17
        -DCPU_BASELINE=${CPU_BASELINE}
        -DCPU_DISPATCH=
        # OpenCV's own protobuf must stay out of sight of the newer one that unshimmer loads.
        -DCMAKE_SHARED_LINKER_FLAGS=-Wl,--exclude-libs,ALL
        -DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}
        -DCMAKE_INSTALL_PREFIX=${CMAKE_INSTALL_PREFIX}
        -DCMAKE_INSTALL_LIBDIR=lib
        -DCMAKE_INSTALL_RPATH=$ORIGIN)
