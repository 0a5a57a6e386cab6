unshimmer_add_library(checkpoint SOURCES checkpoint.cpp LIBRARIES unshimmer::files unshimmer::network)

include(${PROJECT_SOURCE_DIR}/cmake/libtorch.cmake)
if(TARGET libtorch)
    add_subdirectory(torch)
endif()
