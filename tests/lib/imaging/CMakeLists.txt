unshimmer_add_library(test_portrait SOURCES portrait.cpp
    LIBRARIES unshimmer::imaging unshimmer::test_support opencv_imgcodecs)
unshimmer_add_test(imaging SOURCES imaging_test.cpp LIBRARIES unshimmer::test_portrait)
