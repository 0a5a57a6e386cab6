add_executable(unshimmer command.cpp console.cpp installation.cpp main.cpp session.cpp)
target_compile_definitions(unshimmer PRIVATE UNSHIMMER_VERSION="${PROJECT_VERSION}")
find_package(indicators CONFIG REQUIRED)
target_link_libraries(unshimmer PRIVATE unshimmer::graph Boost::program_options indicators::indicators opencv_core)
add_dependencies(unshimmer shared_files)
add_dependencies(product unshimmer)

target_sources(unshimmer PRIVATE check.cpp nodes.cpp restore.cpp run.cpp)
