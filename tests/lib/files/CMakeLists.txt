unshimmer_add_test(files SOURCES csv_test.cpp files_test.cpp list_test.cpp npy_test.cpp LIBRARIES unshimmer::lists)
