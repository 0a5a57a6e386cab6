unshimmer_add_test(recognise SOURCES decisions_test.cpp gallery_test.cpp LIBRARIES unshimmer::recognise)
