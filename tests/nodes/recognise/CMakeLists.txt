unshimmer_add_test(recognise SOURCES decisions_test.cpp embedder_test.cpp gallery_test.cpp
    LIBRARIES unshimmer::recognise unshimmer::test_portrait)
unshimmer_add_test(recognise_nodes SOURCES nodes_test.cpp
    LIBRARIES unshimmer::plugins unshimmer::files unshimmer::test_portrait NEEDS recognise_plugin)
