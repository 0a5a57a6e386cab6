unshimmer_add_benchmark(search SOURCES search_benchmark.cpp LIBRARIES unshimmer::recognise)
unshimmer_add_benchmark(turbulence SOURCES turbulence_benchmark.cpp LIBRARIES unshimmer::degrade)
unshimmer_add_benchmark(fusion SOURCES fusion_benchmark.cpp
    LIBRARIES unshimmer::degrade unshimmer::fusion unshimmer::test_portrait)
unshimmer_add_benchmark(elastic SOURCES elastic_benchmark.cpp LIBRARIES unshimmer::degrade unshimmer::test_portrait)
unshimmer_add_benchmark(colour SOURCES colour_benchmark.cpp LIBRARIES unshimmer::media)
unshimmer_add_benchmark(network SOURCES network_benchmark.cpp LIBRARIES unshimmer::network)
unshimmer_add_benchmark(detector SOURCES detector_benchmark.cpp LIBRARIES unshimmer::face unshimmer::test_portrait)
unshimmer_add_benchmark(verify SOURCES verify_benchmark.cpp NEEDS product)
