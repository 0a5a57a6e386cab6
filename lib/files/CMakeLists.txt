unshimmer_add_library(files SOURCES csv.cpp file.cpp npy.cpp origin.cpp stamp.cpp)
if(UNSHIMMER_ENGINE_ONLY)
    return()
endif()

find_package(OpenSSL REQUIRED)
unshimmer_add_library(sha256 SOURCES sha256.cpp LIBRARIES OpenSSL::Crypto)

find_package(LibArchive REQUIRED)
unshimmer_add_library(archive SOURCES archive.cpp LIBRARIES LibArchive::LibArchive)
