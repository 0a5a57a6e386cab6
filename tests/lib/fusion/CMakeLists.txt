unshimmer_add_test(fusion SOURCES deconvolution_test.cpp filter_test.cpp fusion_test.cpp scene_test.cpp
    LIBRARIES unshimmer::degrade unshimmer::fusion unshimmer::test_portrait)
