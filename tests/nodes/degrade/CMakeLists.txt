unshimmer_add_test(turbulence SOURCES turbulence_test.cpp LIBRARIES unshimmer::degrade)
unshimmer_add_test(elastic SOURCES elastic_test.cpp LIBRARIES unshimmer::degrade unshimmer::test_portrait)
