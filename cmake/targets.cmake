# The kinds of target in this project. Each takes the LIBRARIES to link, and all but a plugin take SOURCES.

# A static library of algorithms, unshimmer::NAME. Its headers are included by their path from the root.
function(unshimmer_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_library(unshimmer_${name} STATIC ${arg_SOURCES})
    add_library(unshimmer::${name} ALIAS unshimmer_${name})
    target_include_directories(unshimmer_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(unshimmer_${name} PUBLIC fmt::fmt ${arg_LIBRARIES})
endfunction()

# For a library whose own loops over pixels take much of a run's time. These options change no result.
function(unshimmer_vectorise name)
    target_compile_options(unshimmer_${name} PRIVATE $<$<CONFIG:Release>:-O3> -fno-trapping-math -fno-math-errno)
endfunction()

# A built-in plugin, NAME_plugin, which holds every UNSHIMMER_NODE in the folder NAME, or else in the objects NODES.
function(unshimmer_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "NODES" "LIBRARIES")
    if(NOT arg_NODES)
        file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    endif()
    file(CONFIGURE OUTPUT ${name}_entry.cpp CONTENT "#include <unshimmer/plugin.hpp>\nUNSHIMMER_PLUGIN(\"${name}\")\n")
    add_library(${name}_plugin MODULE ${sources} ${CMAKE_CURRENT_BINARY_DIR}/${name}_entry.cpp)
    target_include_directories(${name}_plugin PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name}_plugin PRIVATE unshimmer::sdk fmt::fmt ${arg_NODES} ${arg_LIBRARIES})
    target_link_options(${name}_plugin PRIVATE LINKER:--no-undefined)
    set_target_properties(${name}_plugin PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${UNSHIMMER_PLUGIN_DIR})
    add_dependencies(product ${name}_plugin)
    set_property(GLOBAL APPEND PROPERTY UNSHIMMER_PLUGINS ${name}_plugin)
endfunction()

# A GoogleTest program, NAME_test. NEEDS names the plugins and programs that it loads or runs.
function(unshimmer_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;NEEDS")
    add_executable(${name}_test ${arg_SOURCES})
    target_compile_options(${name}_test PRIVATE -O0)  # tests only call the product, and compile in half the time
    target_link_libraries(${name}_test PRIVATE unshimmer::test_support GTest::gmock GTest::gtest_main ${arg_LIBRARIES})
    set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
    add_dependencies(${name}_test shared_files ${arg_NEEDS})
    add_dependencies(tests ${name}_test)
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# A Google Benchmark program, NAME_benchmark, which the `benchmarks` target builds.
function(unshimmer_add_benchmark name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;NEEDS")
    add_executable(${name}_benchmark EXCLUDE_FROM_ALL ${arg_SOURCES})
    target_link_libraries(${name}_benchmark PRIVATE unshimmer::test_support benchmark::benchmark_main ${arg_LIBRARIES})
    set_target_properties(${name}_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
    add_dependencies(${name}_benchmark shared_files ${arg_NEEDS})
    add_dependencies(benchmarks ${name}_benchmark)
endfunction()
