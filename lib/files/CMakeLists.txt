unshimmer_add_library(files
    SOURCES address.cpp csv.cpp file.cpp folder.cpp npy.cpp origin.cpp permissions.cpp stamp.cpp text.cpp unfinished.cpp
    LIBRARIES Boost::headers)
if(UNSHIMMER_ENGINE_ONLY)
    return()
endif()

find_package(ICU REQUIRED COMPONENTS uc GLOBAL)
unshimmer_add_library(lists SOURCES list.cpp names.cpp LIBRARIES unshimmer::files ICU::uc)

find_package(OpenSSL REQUIRED)
unshimmer_add_library(sha256 SOURCES sha256.cpp LIBRARIES OpenSSL::Crypto)

find_package(LibArchive REQUIRED)
unshimmer_add_library(archive SOURCES archive.cpp LIBRARIES LibArchive::LibArchive)
