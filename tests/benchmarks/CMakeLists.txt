unshimmer_add_benchmark(search SOURCES search_benchmark.cpp LIBRARIES unshimmer::recognise)
unshimmer_add_benchmark(turbulence SOURCES turbulence_benchmark.cpp LIBRARIES unshimmer::degrade)
unshimmer_add_benchmark(fusion SOURCES fusion_benchmark.cpp
    LIBRARIES unshimmer::degrade unshimmer::fusion unshimmer::test_portrait)
unshimmer_add_benchmark(elastic SOURCES elastic_benchmark.cpp LIBRARIES unshimmer::degrade unshimmer::test_portrait)
unshimmer_add_benchmark(colour SOURCES colour_benchmark.cpp LIBRARIES unshimmer::media)
unshimmer_add_benchmark(network SOURCES network_benchmark.cpp LIBRARIES unshimmer::recognise NEEDS dlib_weights)
unshimmer_add_benchmark(detector SOURCES detector_benchmark.cpp LIBRARIES unshimmer::face unshimmer::test_portrait)
unshimmer_add_benchmark(embedding SOURCES embedding_benchmark.cpp
    LIBRARIES unshimmer::engine unshimmer::test_portrait NEEDS product)
unshimmer_add_benchmark(verify SOURCES verify_benchmark.cpp NEEDS product)
unshimmer_add_benchmark(pairs SOURCES pairs_benchmark.cpp LIBRARIES unshimmer::spoil unshimmer::test_portrait)
unshimmer_add_benchmark(training SOURCES training_benchmark.cpp LIBRARIES unshimmer::train NEEDS training dlib_weights)

add_executable(flow_graph_peer EXCLUDE_FROM_ALL speed/peers/flow_graph.cpp)
target_link_libraries(flow_graph_peer PRIVATE TBB::tbb)
set_target_properties(flow_graph_peer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
add_dependencies(benchmarks flow_graph_peer)

unshimmer_add_test_plugin(idle speed/idle_plugin.cpp)
set_target_properties(idle_test_plugin PROPERTIES
    EXCLUDE_FROM_ALL ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-plugins/idle)
add_dependencies(benchmarks idle_test_plugin)
