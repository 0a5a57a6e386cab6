unshimmer_add_test(turbulence SOURCES turbulence_test.cpp LIBRARIES unshimmer::degrade)
