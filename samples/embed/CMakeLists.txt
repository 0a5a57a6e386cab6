cmake_minimum_required(VERSION 3.20)
project(embed LANGUAGES CXX)

find_package(unshimmer REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgcodecs imgproc HINTS ${unshimmer_DEPENDENCY_PREFIX})

add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE unshimmer::engine opencv_imgcodecs opencv_imgproc)
