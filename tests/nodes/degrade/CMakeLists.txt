unshimmer_add_test(turbulence SOURCES turbulence_node_test.cpp turbulence_test.cpp
    LIBRARIES unshimmer::degrade unshimmer::plugins NEEDS degrade_plugin)
unshimmer_add_test(elastic SOURCES elastic_node_test.cpp elastic_test.cpp
    LIBRARIES unshimmer::degrade unshimmer::plugins unshimmer::test_portrait NEEDS degrade_plugin)

add_library(degrade_checks OBJECT device_checks.cpp)
target_compile_options(degrade_checks PRIVATE -O0)
target_link_libraries(degrade_checks PUBLIC degrade_nodes unshimmer::graph unshimmer::test_support GTest::gtest)
unshimmer_add_test(gpu_degrade SOURCES gpu_test.cpp LIBRARIES degrade_checks degrade_nodes unshimmer::degrade_queue)
unshimmer_add_test(simulated_degrade SOURCES simulated_test.cpp ${PROJECT_SOURCE_DIR}/tests/device/test_device.cpp
    LIBRARIES degrade_checks degrade_nodes)
set_source_files_properties(simulated_test.cpp PROPERTIES COMPILE_OPTIONS -O2)  # it runs the kernels
