unshimmer_add_benchmark(search SOURCES search_benchmark.cpp LIBRARIES unshimmer::recognise)
