unshimmer_add_library(files SOURCES csv.cpp file.cpp npy.cpp)
