find_package(ONNX CONFIG REQUIRED)

unshimmer_add_library(checkpoint SOURCES checkpoint.cpp LIBRARIES unshimmer::files unshimmer::network)
unshimmer_add_library(train
    SOURCES history.cpp load_trainer.cpp onnx_program.cpp sitting.cpp
    LIBRARIES unshimmer::checkpoint unshimmer::picture ${CMAKE_DL_LIBS})
target_link_libraries(unshimmer_train PRIVATE ONNX::onnx_proto protobuf::libprotobuf)

# The plugin itself needs no libtorch. So every build has the same nodes, and only a run that trains loads it.
unshimmer_add_plugin(train
    SOURCES judge_params.cpp sink.cpp train_atddpm_node.cpp train_detector_node.cpp
        train_lttgan_node.cpp train_prior_node.cpp train_recogniser_node.cpp
    LIBRARIES unshimmer::train unshimmer::recognise)

# What `product` lacks to train. It takes minutes to compile, which the demo does without.
add_custom_target(training)
include(${PROJECT_SOURCE_DIR}/cmake/libtorch.cmake)
if(TARGET libtorch)
    add_subdirectory(torch)
else()
    file(REMOVE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libunshimmer_torch.so)  # left by a build that had a libtorch
endif()
