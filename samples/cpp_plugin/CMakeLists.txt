cmake_minimum_required(VERSION 3.20)
project(sharpen LANGUAGES CXX)

find_package(unshimmer REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgproc HINTS ${unshimmer_DEPENDENCY_PREFIX})

add_library(sharpen MODULE sharpen.cpp)
target_link_libraries(sharpen PRIVATE unshimmer::sdk opencv_imgproc)
set_target_properties(sharpen PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
