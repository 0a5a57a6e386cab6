unshimmer_add_test(measure
    SOURCES metrics_test.cpp nodes_test.cpp
    LIBRARIES unshimmer::measure unshimmer::plugins unshimmer::test_portrait
    NEEDS measure_plugin)
