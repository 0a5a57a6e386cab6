unshimmer_add_library(test_photographs SOURCES photographs.cpp
    LIBRARIES unshimmer::picture unshimmer::test_portrait unshimmer::test_support)

unshimmer_add_test(pairs SOURCES epochs_test.cpp pairs_test.cpp scenes_test.cpp
    LIBRARIES unshimmer::checkpoint unshimmer::plugins unshimmer::spoil unshimmer::test_photographs
    NEEDS epochs_plugin spoil_plugin)
