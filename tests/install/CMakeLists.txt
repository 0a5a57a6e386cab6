# Installs this build, moves the tree, and then uses it as a stranger would.
function(unshimmer_add_install_test name fixture_property)
    add_test(NAME Installed.${name}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${name} ${PROJECT_BINARY_DIR} ${UNSHIMMER_ENVIRONMENT}/bin
            ${CMAKE_CUDA_COMPILER})
    set_tests_properties(Installed.${name} PROPERTIES ${fixture_property} installed SKIP_RETURN_CODE 77)
endfunction()

unshimmer_add_install_test(install_and_move FIXTURES_SETUP)
foreach(name restores_and_recognises cpp_sample c_sample cuda_sample embedding_sample python_module plugin_tutorial slurm_script man_page
        completion)
    unshimmer_add_install_test(${name} FIXTURES_REQUIRED)
endforeach()

# Never built: it tells clang-tidy how the samples compile.
add_library(samples OBJECT EXCLUDE_FROM_ALL
    ../../samples/c_plugin/invert.c ../../samples/cpp_plugin/sharpen.cpp ../../samples/embed/embed.cpp)
target_link_libraries(samples PRIVATE unshimmer::engine opencv_core)
