unshimmer_add_test(turbulence SOURCES turbulence_node_test.cpp turbulence_test.cpp
    LIBRARIES unshimmer::degrade unshimmer::plugins NEEDS degrade_plugin)
unshimmer_add_test(elastic SOURCES elastic_node_test.cpp elastic_test.cpp
    LIBRARIES unshimmer::degrade unshimmer::plugins unshimmer::test_portrait NEEDS degrade_plugin)
