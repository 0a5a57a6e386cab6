unshimmer_add_test(train SOURCES loop_test.cpp LIBRARIES unshimmer::train)

if(TARGET unshimmer_torch)
    find_package(ONNX CONFIG REQUIRED)
    unshimmer_add_library(test_onnx SOURCES made_onnx.cpp LIBRARIES unshimmer::network)
    target_link_libraries(unshimmer_test_onnx PRIVATE ONNX::onnx_proto protobuf::libprotobuf)

    unshimmer_add_test(train_torch
        SOURCES interpreter_test.cpp loss_networks_test.cpp losses_test.cpp optimiser_test.cpp
        LIBRARIES unshimmer::torch_core unshimmer::train unshimmer::test_onnx)
    unshimmer_reuse_aten(train_torch_test)
endif()
