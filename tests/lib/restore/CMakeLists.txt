unshimmer_add_test(restore SOURCES restorers_test.cpp sampler_test.cpp
    LIBRARIES unshimmer::restore unshimmer::test_portrait)
