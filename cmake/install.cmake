# The installed tree. Its layout is fixed, because each part finds the others from its own place.

include(CMakePackageConfigHelpers)

set(UNSHIMMER_DEPENDENCY_PREFIX ${UNSHIMMER_ENVIRONMENT} CACHE PATH
    "Where the installed tree finds OpenCV, FFmpeg and the rest; empty if they are installed in the same prefix")

# Once installed, these targets look in the tree's own `lib`, which is `to_lib` away, and then in the dependencies'.
function(unshimmer_set_rpath to_lib)
    set(folders $ORIGIN/${to_lib})
    if(NOT OpenCV_INSTALL_PATH STREQUAL UNSHIMMER_ENVIRONMENT)
        list(APPEND folders ${OpenCV_INSTALL_PATH}/lib)  # that of `make cuda`, ahead of the environment's namesake
    endif()
    if(UNSHIMMER_DEPENDENCY_PREFIX)
        list(APPEND folders ${UNSHIMMER_DEPENDENCY_PREFIX}/lib)
    endif()
    set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH "${folders}")
endfunction()

get_property(plugins GLOBAL PROPERTY UNSHIMMER_PLUGINS)
unshimmer_set_rpath(../lib unshimmer)
unshimmer_set_rpath(. unshimmer_engine unshimmer_network)
unshimmer_set_rpath(.. ${plugins})
install(TARGETS unshimmer unshimmer_network RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS ${plugins} DESTINATION lib/unshimmer)
if(TARGET unshimmer_torch)
    unshimmer_set_rpath(. unshimmer_torch)
    if(UNSHIMMER_LIBTORCH)
        get_target_property(folders unshimmer_torch INSTALL_RPATH)
        get_target_property(own libtorch LIBRARY_FOLDER)
        set_target_properties(unshimmer_torch PROPERTIES INSTALL_RPATH "${own};${folders}")
    endif()
    install(TARGETS unshimmer_torch DESTINATION lib OPTIONAL)
endif()
if(TARGET python_native)
    unshimmer_set_rpath(../../.. python_native)
    install(TARGETS python_native DESTINATION ${UNSHIMMER_PYTHON_PACKAGE})
    install(FILES ${UNSHIMMER_PYTHON_FILES} DESTINATION ${UNSHIMMER_PYTHON_PACKAGE})
endif()

install(DIRECTORY share/graphs share/models share/demo samples DESTINATION share/unshimmer USE_SOURCE_PERMISSIONS
    PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES ${UNSHIMMER_SHARE_DIR}/models/dlib.safetensors DESTINATION share/unshimmer/models)
install(DIRECTORY ${UNSHIMMER_SHARE_DIR}/models DESTINATION share/unshimmer FILES_MATCHING PATTERN "*.sha256")
install(FILES share/graph.schema.json DESTINATION share/unshimmer)
install(PROGRAMS packaging/slurm/shards.sbatch DESTINATION share/unshimmer/slurm)
install(DIRECTORY docs/ DESTINATION share/doc/unshimmer)
install(FILES LICENSE DESTINATION share/doc/unshimmer)

# Installs what the program prints for an option. Its help comes from the nodes and the graphs.
file(GLOB_RECURSE graphs share/graphs/*)
function(unshimmer_install_output option path)
    cmake_path(GET path PARENT_PATH folder)
    set(file ${PROJECT_BINARY_DIR}/${path})
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    add_custom_command(OUTPUT ${file} COMMAND unshimmer ${option} > ${file} DEPENDS unshimmer ${plugins} ${graphs} VERBATIM)
    target_sources(product PRIVATE ${file})
    install(FILES ${file} DESTINATION ${folder})
endfunction()

unshimmer_install_output(--man-page share/man/man1/unshimmer.1)
unshimmer_install_output(--bash-completion share/bash-completion/completions/unshimmer)

# The SDK and its CMake package.
install(DIRECTORY plugins/include/ graph/include/ commands/include/ DESTINATION include)
install(FILES plugins/harness.hpp DESTINATION include/unshimmer)
install(TARGETS unshimmer_sdk unshimmer_engine EXPORT unshimmer LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(EXPORT unshimmer NAMESPACE unshimmer:: FILE unshimmer-targets.cmake DESTINATION lib/cmake/unshimmer)
configure_file(cmake/unshimmer-config.cmake.in unshimmer-config.cmake @ONLY)
write_basic_package_version_file(unshimmer-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/unshimmer-config.cmake ${PROJECT_BINARY_DIR}/unshimmer-config-version.cmake
    DESTINATION lib/cmake/unshimmer)
