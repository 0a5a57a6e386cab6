unshimmer_add_test(graph SOURCES graph_file_test.cpp guarantees_test.cpp random_graph_test.cpp LIBRARIES unshimmer::graph)
