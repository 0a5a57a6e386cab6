unshimmer_add_library(test_photographs SOURCES photographs.cpp
    LIBRARIES unshimmer::picture unshimmer::test_portrait unshimmer::test_support)
