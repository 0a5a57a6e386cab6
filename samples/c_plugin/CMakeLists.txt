cmake_minimum_required(VERSION 3.20)
project(invert LANGUAGES C)

find_package(unshimmer REQUIRED)

add_library(invert MODULE invert.c)
target_link_libraries(invert PRIVATE unshimmer::sdk)
set_target_properties(invert PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
