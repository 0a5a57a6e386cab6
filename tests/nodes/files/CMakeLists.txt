unshimmer_add_test(files SOURCES files_test.cpp LIBRARIES unshimmer::files)
