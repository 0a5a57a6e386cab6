# The imported target libtorch, if there is one. Its own CMake package is not used: that of a CUDA build asks for the
# whole toolkit, and we compile no kernels against it.

# As a PATH, CMake would take `none` for a folder.
set(UNSHIMMER_LIBTORCH "" CACHE STRING
    "The folder with libtorch's `include` and `lib`; empty for the environment's, or `none` to build without training")
if(UNSHIMMER_LIBTORCH STREQUAL "none")
    return()
endif()

set(root ${UNSHIMMER_ENVIRONMENT})
if(UNSHIMMER_LIBTORCH)
    get_filename_component(root "${UNSHIMMER_LIBTORCH}" ABSOLUTE BASE_DIR ${PROJECT_SOURCE_DIR})
endif()
if(NOT EXISTS ${root}/lib/libtorch_cpu.so OR NOT EXISTS ${root}/include/ATen/ATen.h)
    if(UNSHIMMER_LIBTORCH)
        message(FATAL_ERROR "UNSHIMMER_LIBTORCH: ${root} has no lib/libtorch_cpu.so or no include/ATen/ATen.h")
    endif()
    message(STATUS "There is no libtorch in ${root}, so this build will not train")
    return()
endif()

add_library(libtorch INTERFACE IMPORTED GLOBAL)
set_target_properties(libtorch PROPERTIES LIBRARY_FOLDER ${root}/lib)
target_link_libraries(libtorch INTERFACE ${root}/lib/libtorch_cpu.so ${root}/lib/libc10.so)
if(UNSHIMMER_LIBTORCH)
    # Its headers must come before the environment's namesakes, and its copies of fmt and protobuf must not.
    set(headers ${PROJECT_BINARY_DIR}/libtorch)
    file(MAKE_DIRECTORY ${headers})
    foreach(part ATen c10 caffe2 torch)
        file(CREATE_LINK ${root}/include/${part} ${headers}/${part} SYMBOLIC)
    endforeach()
    target_compile_options(libtorch INTERFACE -I${headers})
endif()
if(EXISTS ${root}/lib/libtorch_cuda.so)
    # Nothing calls it by name: it registers its kernels as it loads.
    target_link_libraries(libtorch INTERFACE
        -Wl,--push-state,--no-as-needed ${root}/lib/libtorch_cuda.so -Wl,--pop-state)
endif()
