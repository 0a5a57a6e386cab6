# dlib's recogniser comes from the environment, and is converted into the build tree's models.
file(GLOB dlib_folders ${UNSHIMMER_ENVIRONMENT}/lib/python3*/site-packages/face_recognition_models/models)
find_file(UNSHIMMER_DLIB_MODEL dlib_face_recognition_resnet_model_v1.dat PATHS ${dlib_folders} REQUIRED)
file(SHA256 ${UNSHIMMER_DLIB_MODEL} found_sha256)
if(NOT found_sha256 STREQUAL dlib_sha256)
    message(FATAL_ERROR "${UNSHIMMER_DLIB_MODEL}: its SHA-256 is ${found_sha256}, not ${dlib_sha256}")
endif()
add_executable(convert_dlib convert_dlib.cpp)
target_link_libraries(convert_dlib PRIVATE unshimmer::dlib_file)
set_target_properties(convert_dlib PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(dlib_weights ${UNSHIMMER_SHARE_DIR}/models/dlib.safetensors)
add_custom_command(OUTPUT ${dlib_weights} COMMAND convert_dlib ${UNSHIMMER_DLIB_MODEL} ${dlib_weights}
    DEPENDS convert_dlib COMMENT "Converting dlib's recogniser" VERBATIM)
add_custom_target(dlib_weights DEPENDS ${dlib_weights})

add_executable(measure_ranges EXCLUDE_FROM_ALL measure_ranges.cpp)
target_link_libraries(measure_ranges PRIVATE unshimmer::network unshimmer::files opencv_imgcodecs)

add_executable(fit_head EXCLUDE_FROM_ALL fit_head.cpp)
target_link_libraries(fit_head PRIVATE unshimmer::face unshimmer::recognise opencv_imgcodecs)
