unshimmer_add_test(recognise
    SOURCES change_test.cpp decisions_test.cpp embedder_test.cpp gallery_test.cpp look_schedule_test.cpp
    LIBRARIES unshimmer::recognise unshimmer::test_portrait)
