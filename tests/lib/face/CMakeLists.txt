unshimmer_add_test(face SOURCES blend_test.cpp detector_test.cpp track_table_test.cpp tracker_test.cpp LIBRARIES unshimmer::face unshimmer::test_portrait)
