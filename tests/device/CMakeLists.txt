set(checks checks.cpp random_graph.cpp watched_device.cpp)
add_library(device_checks OBJECT ${checks})
target_compile_options(device_checks PRIVATE -O0)
target_link_libraries(device_checks PUBLIC unshimmer::graph GTest::gtest)

unshimmer_add_test(streams SOURCES streams_test.cpp test_device.cpp LIBRARIES device_checks NEEDS abi_1_test_plugin)

if(NOT CMAKE_CUDA_COMPILER)
    add_test(NAME StreamsOnAGpu COMMAND ${CMAKE_COMMAND} -E echo "skipped: this build has no CUDA")
    set_tests_properties(StreamsOnAGpu PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
    return()
endif()

# The sample is linked in. Under another name its copy of the wrapper stays its own, as in a shared library.
set(sample ${PROJECT_SOURCE_DIR}/samples/cuda_plugin)
add_library(test_kernels OBJECT mix.cu ${sample}/kernel.cu ${sample}/vignette.cpp)
set_source_files_properties(${sample}/vignette.cpp PROPERTIES COMPILE_DEFINITIONS unshimmer=sample)
target_include_directories(test_kernels PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(test_kernels PUBLIC unshimmer::sdk CUDA::cudart_static)

set(on_a_gpu gpu_test.cpp ${PROJECT_SOURCE_DIR}/cli/evidence/timing.cpp)
unshimmer_add_test(gpu_streams SOURCES ${on_a_gpu} LIBRARIES device_checks test_kernels)

# The same tests as one program that needs only the C library and the driver. The environment's libraries are all shared,
# so GoogleTest is compiled from its source, fmt is used as headers, and plain threads stand in for TBB's workers, which
# never touch a device. oneTBB does not support static linking.
find_path(GOOGLETEST_SOURCE_DIR src/gtest-all.cc PATHS /usr/src/googletest/googletest NO_CMAKE_FIND_ROOT_PATH
    DOC "The folder `googletest` in GoogleTest's source")
if(NOT GOOGLETEST_SOURCE_DIR)
    add_custom_target(stream_checks
        COMMAND ${CMAKE_COMMAND} -E echo "This needs GoogleTest's source: install the package googletest, or set GOOGLETEST_SOURCE_DIR"
        COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
    return()
endif()

add_executable(stream_checks EXCLUDE_FROM_ALL static_main.cpp ${on_a_gpu} ${checks} ${GOOGLETEST_SOURCE_DIR}/src/gtest-all.cc)
foreach(library device cuda files plugins graph)
    get_target_property(folder unshimmer_${library} SOURCE_DIR)
    get_target_property(sources unshimmer_${library} SOURCES)
    list(REMOVE_ITEM sources run/tbb_executor.cpp)
    list(TRANSFORM sources PREPEND ${folder}/)
    target_sources(stream_checks PRIVATE ${sources})
endforeach()
target_include_directories(stream_checks PRIVATE ${PROJECT_SOURCE_DIR} ${GOOGLETEST_SOURCE_DIR} ${GOOGLETEST_SOURCE_DIR}/include)
target_compile_definitions(stream_checks PRIVATE BOOST_DLL_USE_STD_FS)
target_compile_options(stream_checks PRIVATE -O0)
target_link_libraries(stream_checks PRIVATE test_kernels fmt::fmt-header-only Boost::headers nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_link_options(stream_checks PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(stream_checks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin
    SKIP_BUILD_RPATH ON EXPORT_COMPILE_COMMANDS OFF)
