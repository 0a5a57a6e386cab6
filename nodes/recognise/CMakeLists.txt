find_package(ZLIB REQUIRED)

# dlib's recogniser comes from the environment, and is converted into the build tree's models.
set(dlib_sha256 55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30)
file(GLOB dlib_folders ${UNSHIMMER_ENVIRONMENT}/lib/python3*/site-packages/face_recognition_models/models)
find_file(UNSHIMMER_DLIB_MODEL dlib_face_recognition_resnet_model_v1.dat PATHS ${dlib_folders} REQUIRED)
file(SHA256 ${UNSHIMMER_DLIB_MODEL} found_sha256)
if(NOT found_sha256 STREQUAL dlib_sha256)
    message(FATAL_ERROR "${UNSHIMMER_DLIB_MODEL}: its SHA-256 is ${found_sha256}, not ${dlib_sha256}")
endif()
unshimmer_add_library(dlib_file SOURCES dlib_file.cpp LIBRARIES unshimmer::files unshimmer::network)
add_executable(convert_dlib convert_dlib.cpp)
target_link_libraries(convert_dlib PRIVATE unshimmer::dlib_file)
set_target_properties(convert_dlib PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(dlib_weights ${UNSHIMMER_SHARE_DIR}/models/dlib.safetensors)
add_custom_command(OUTPUT ${dlib_weights} COMMAND convert_dlib ${UNSHIMMER_DLIB_MODEL} ${dlib_weights}
    DEPENDS convert_dlib COMMENT "Converting dlib's recogniser" VERBATIM)
add_custom_target(dlib_weights DEPENDS ${dlib_weights})

unshimmer_add_library(recognise
    SOURCES blur.cpp blur_calibration.cpp calibrate.cpp calibration.cpp calibration_file.cpp cohort.cpp dlib_resnet.cpp
        embedder.cpp evaluation.cpp feeding.cpp gallery.cpp index.cpp judge.cpp merge.cpp packed_rows.cpp pairs.cpp
        rates.cpp score_files.cpp search.cpp sighting.cpp signature.cpp tail.cpp
    LIBRARIES unshimmer::files unshimmer::imaging unshimmer::network unshimmer::sha256 nlohmann_json::nlohmann_json
        Boost::headers ZLIB::ZLIB)
add_dependencies(unshimmer_recognise dlib_weights)
set_source_files_properties(packed_rows.cpp signature.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)
set_source_files_properties(embedder.cpp PROPERTIES COMPILE_DEFINITIONS UNSHIMMER_DLIB_SHA256="${dlib_sha256}")

unshimmer_add_plugin(recognise
    SOURCES calibrate_node.cpp combine_node.cpp embed_node.cpp enrol_node.cpp evaluate_gallery_node.cpp evaluate_pairs_node.cpp
        identify_node.cpp judging_sink.cpp read_gallery_node.cpp scene_sink.cpp treatment.cpp verify_node.cpp
    LIBRARIES unshimmer::recognise)

add_executable(fit_head EXCLUDE_FROM_ALL fit_head.cpp)
target_link_libraries(fit_head PRIVATE unshimmer::face unshimmer::recognise opencv_imgcodecs)
