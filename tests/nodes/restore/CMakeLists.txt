unshimmer_add_test(restore
    SOURCES nodes_test.cpp restorers_test.cpp sampler_test.cpp
    LIBRARIES unshimmer::plugins unshimmer::restore unshimmer::test_portrait
    NEEDS restore_plugin)
