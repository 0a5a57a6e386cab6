unshimmer_add_test(recognise SOURCES decisions_test.cpp embedder_test.cpp gallery_test.cpp
    LIBRARIES unshimmer::recognise unshimmer::test_portrait)
