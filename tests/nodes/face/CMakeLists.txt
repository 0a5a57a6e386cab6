unshimmer_add_test(face SOURCES blend_test.cpp detector_test.cpp tracker_test.cpp LIBRARIES unshimmer::face unshimmer::test_portrait)
unshimmer_add_test(face_nodes SOURCES crop_nodes_test.cpp finding_nodes_test.cpp
    LIBRARIES unshimmer::plugins unshimmer::test_portrait NEEDS face_plugin)
