unshimmer_add_test(gpu
    SOURCES agreement_test.cpp engine_test.cpp program_test.cpp subjects.cpp
    LIBRARIES unshimmer::graph unshimmer::measure unshimmer::recognise unshimmer::restore opencv_dnn opencv_imgcodecs
    NEEDS unshimmer basic_plugin evidence_plugin face_plugin recognise_plugin restore_plugin)

file(COPY ${PROJECT_SOURCE_DIR}/share/demo/portrait.png DESTINATION ${PROJECT_BINARY_DIR}/test-bin)

# What checks.sh runs.
add_custom_target(gpu_checks)
add_dependencies(gpu_checks unshimmer gpu_test gpu_degrade_test network_test)
if(TARGET gpu_streams_test)
    add_dependencies(gpu_checks gpu_streams_test)
endif()
