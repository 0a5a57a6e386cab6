unshimmer_add_test(degrade SOURCES elastic_test.cpp turbulence_test.cpp
    LIBRARIES unshimmer::degrade unshimmer::test_portrait)
