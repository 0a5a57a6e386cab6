find_package(ONNX CONFIG REQUIRED)

unshimmer_add_library(checkpoint SOURCES checkpoint.cpp LIBRARIES unshimmer::files unshimmer::network)
unshimmer_add_library(train
    SOURCES history.cpp load_trainer.cpp onnx_program.cpp loop.cpp
    LIBRARIES unshimmer::checkpoint unshimmer::picture ${CMAKE_DL_LIBS})
target_link_libraries(unshimmer_train PRIVATE ONNX::onnx_proto protobuf::libprotobuf)

# What `product` lacks to train. It takes minutes to compile, which the demo does without.
add_custom_target(training)
include(${PROJECT_SOURCE_DIR}/cmake/libtorch.cmake)
if(TARGET libtorch)
    add_subdirectory(torch)
else()
    file(REMOVE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libunshimmer_torch.so)  # left by a build that had a libtorch
endif()
