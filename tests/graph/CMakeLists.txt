unshimmer_add_test(graph
    SOURCES events_test.cpp graph_file_test.cpp guarantees_test.cpp mutation_test.cpp ownership_test.cpp
        random_graph_test.cpp
    LIBRARIES unshimmer::graph)
unshimmer_add_test(engine SOURCES engine_test.cpp LIBRARIES unshimmer::engine NEEDS basic_plugin abi_1_test_plugin)
