find_package(ONNX CONFIG REQUIRED)

unshimmer_add_test(network
    SOURCES int8_test.cpp models_test.cpp network_test.cpp onnx_file_test.cpp operations_test.cpp gpu_queue_test.cpp
        untrained_test.cpp
    LIBRARIES unshimmer::network opencv_dnn opencv_imgcodecs opencv_imgproc ONNX::onnx ONNX::onnx_proto protobuf::libprotobuf)
unshimmer_add_test(fetch SOURCES fetch_test.cpp LIBRARIES unshimmer::fetch)
target_compile_definitions(fetch_test PRIVATE PYTHON="'${UNSHIMMER_ENVIRONMENT}/bin/python3'")
