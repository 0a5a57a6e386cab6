# A plugin that only tests load, as test-plugins/NAME.so. Further arguments are preprocessor definitions.
function(unshimmer_add_test_plugin name source)
    add_library(${name}_test_plugin MODULE ${source})
    target_link_libraries(${name}_test_plugin PRIVATE unshimmer::sdk)
    target_compile_definitions(${name}_test_plugin PRIVATE ${ARGN})
    set_target_properties(${name}_test_plugin PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-plugins)
endfunction()

unshimmer_add_test_plugin(example example_plugin.cpp)
unshimmer_add_test_plugin(throwing throwing_plugin.cpp)
unshimmer_add_test_plugin(plain_c c_plugin.c)
unshimmer_add_test_plugin(other_version c_plugin.c VERSION=99)
unshimmer_add_test_plugin(no_process c_plugin.c PROCESS=NULL)
unshimmer_add_test_plugin(unresolved c_plugin.c PROCESS=missing_function)

# This one needs a library that it cannot find.
add_library(lost SHARED c_plugin.c)
target_link_libraries(lost PRIVATE unshimmer::sdk)
set_target_properties(lost PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
unshimmer_add_test_plugin(lost_library c_plugin.c)
target_link_libraries(lost_library_test_plugin PRIVATE -Wl,--no-as-needed lost)
set_target_properties(lost_library_test_plugin PROPERTIES SKIP_BUILD_RPATH ON)

# It includes the header that lies beside it.
unshimmer_add_test_plugin(abi_1 abi_1/plugin.c)

unshimmer_add_test(plugins SOURCES abi_test.cpp plugins_test.cpp value_test.cpp LIBRARIES unshimmer::plugins
    NEEDS example_test_plugin plain_c_test_plugin other_version_test_plugin no_process_test_plugin unresolved_test_plugin
        lost_library_test_plugin abi_1_test_plugin)
if(NOT UNSHIMMER_ENGINE_ONLY)
    target_sources(plugins_test PRIVATE opencv_test.cpp)
    target_link_libraries(plugins_test PRIVATE opencv_core)
endif()
