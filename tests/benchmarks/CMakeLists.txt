unshimmer_add_benchmark(search SOURCES search_benchmark.cpp LIBRARIES unshimmer::recognise)
unshimmer_add_benchmark(turbulence SOURCES turbulence_benchmark.cpp LIBRARIES unshimmer::degrade)
