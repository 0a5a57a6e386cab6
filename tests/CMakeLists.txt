find_package(GTest CONFIG REQUIRED)
find_package(benchmark CONFIG REQUIRED)
include(GoogleTest)

add_custom_target(benchmarks)

add_subdirectory(support)
add_subdirectory(plugins)
add_subdirectory(graph)
add_subdirectory(nodes)
if(NOT UNSHIMMER_ENGINE_ONLY)
    add_subdirectory(cli)
    add_subdirectory(benchmarks)
endif()
