find_package(ONNX CONFIG REQUIRED)

# Shared, so that plugins which load the same network share its replicas.
add_library(unshimmer_network SHARED
    tensor.cpp weights.cpp store/catalogue.cpp store/intact.cpp
    builder/fixed_noise.cpp builder/fold.cpp builder/graph.cpp builder/int8.cpp builder/onnx.cpp builder/onnx_file.cpp
    builder/sums.cpp
    run/backend.cpp run/batch.cpp run/gpu_queue.cpp run/network.cpp run/openvino_net.cpp run/replica.cpp
    run/replica_pool.cpp run/watch.cpp
    models/critic.cpp models/denoiser.cpp models/detector.cpp models/filter.cpp models/generator.cpp models/lttgan.cpp
    models/prior.cpp models/projection.cpp models/resnet.cpp models/untrained.cpp)
add_library(unshimmer::network ALIAS unshimmer_network)
set_target_properties(unshimmer_network PROPERTIES CXX_VISIBILITY_PRESET default)
target_include_directories(unshimmer_network PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(unshimmer_network
    PUBLIC opencv_core fmt::fmt
    PRIVATE unshimmer::files opencv_dnn nlohmann_json::nlohmann_json ONNX::onnx_proto protobuf::libprotobuf
            unshimmer::sha256 TBB::tbb ${CMAKE_DL_LIBS})
add_dependencies(unshimmer_network shared_files)

# OpenVINO's run time comes with the packaged OpenCV, and has only versioned library names.
file(GLOB openvino_c_versions ${UNSHIMMER_ENVIRONMENT}/lib/libopenvino_c.so*)
if(NOT openvino_c_versions)
    message(FATAL_ERROR "libopenvino_c is not in ${UNSHIMMER_ENVIRONMENT}/lib; install libopenvino there")
endif()
list(GET openvino_c_versions 0 openvino_c)
target_link_libraries(unshimmer_network PRIVATE ${openvino_c})

set_property(SOURCE run/backend.cpp PROPERTY COMPILE_DEFINITIONS UNSHIMMER_DNN_HAS_CUDA=$<TARGET_EXISTS:opencv_cudaarithm>)

# Apart, so that no plugin loads code that can reach a network.
find_package(CURL REQUIRED)
find_package(flatbuffers CONFIG REQUIRED)
unshimmer_add_library(fetch SOURCES store/espdl.cpp store/fetch.cpp store/python_tensors.cpp
    LIBRARIES unshimmer::network unshimmer::files unshimmer::sha256 CURL::libcurl unshimmer::archive)
target_link_libraries(unshimmer_fetch PRIVATE flatbuffers::flatbuffers ONNX::onnx_proto protobuf::libprotobuf)
