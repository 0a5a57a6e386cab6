unshimmer_add_test(measure SOURCES metrics_test.cpp LIBRARIES unshimmer::measure unshimmer::test_portrait)
