# One program, since these tests only load the plugins.
unshimmer_add_test(nodes
    SOURCES
        basic/basic_test.cpp degrade/elastic_node_test.cpp degrade/turbulence_node_test.cpp face/crop_nodes_test.cpp
        face/finding_nodes_test.cpp fusion/nodes_test.cpp measure/nodes_test.cpp media/nodes_test.cpp pairs/epochs_test.cpp
        pairs/pairs_test.cpp pairs/scenes_test.cpp recognise/nodes_test.cpp restore/nodes_test.cpp restore/safeguards_test.cpp
    LIBRARIES unshimmer::checkpoint unshimmer::measure unshimmer::plugins unshimmer::restore unshimmer::spoil
        unshimmer::test_ffmpeg unshimmer::test_photographs
    NEEDS product)

if(TARGET unshimmer_torch)
    unshimmer_add_test(train_nodes SOURCES train/nodes_test.cpp
        LIBRARIES unshimmer::checkpoint unshimmer::plugins unshimmer::test_onnx opencv_imgproc
        NEEDS train_plugin unshimmer_torch)
endif()

add_library(degrade_checks OBJECT degrade/device_checks.cpp)
target_compile_options(degrade_checks PRIVATE -O0)
target_link_libraries(degrade_checks PUBLIC degrade_nodes unshimmer::graph unshimmer::test_support GTest::gtest)
unshimmer_add_test(gpu_degrade SOURCES degrade/gpu_test.cpp LIBRARIES degrade_checks degrade_nodes unshimmer::degrade_queue)
unshimmer_add_test(simulated_degrade SOURCES degrade/simulated_test.cpp ${PROJECT_SOURCE_DIR}/tests/device/test_device.cpp
    LIBRARIES degrade_checks degrade_nodes)
set_source_files_properties(degrade/simulated_test.cpp PROPERTIES COMPILE_OPTIONS -O2)  # it runs the kernels
