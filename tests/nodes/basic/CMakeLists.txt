unshimmer_add_test(basic SOURCES basic_test.cpp LIBRARIES unshimmer::plugins NEEDS basic_plugin)
