unshimmer_add_library(test_support SOURCES files.cpp mutation.cpp program.cpp)
target_compile_definitions(unshimmer_test_support PRIVATE
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
