unshimmer_add_library(files SOURCES csv.cpp file.cpp npy.cpp)

find_package(OpenSSL REQUIRED)
unshimmer_add_library(sha256 SOURCES sha256.cpp LIBRARIES OpenSSL::Crypto)
