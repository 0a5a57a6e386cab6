unshimmer_add_test(fusion SOURCES deconvolution_test.cpp fusion_test.cpp nodes_test.cpp
    LIBRARIES unshimmer::degrade unshimmer::fusion unshimmer::plugins unshimmer::test_portrait NEEDS fusion_plugin)
