unshimmer_add_test(program SOURCES evidence_test.cpp program_test.cpp stored_test.cpp
    LIBRARIES unshimmer::picture unshimmer::sha256 unshimmer::test_portrait nlohmann_json::nlohmann_json NEEDS product)
unshimmer_add_test(restorers SOURCES methods_test.cpp model_test.cpp
    LIBRARIES unshimmer::network unshimmer::picture unshimmer::test_portrait NEEDS product)
unshimmer_add_test(degrade_cli SOURCES degrade_test.cpp
    LIBRARIES unshimmer::test_portrait opencv_imgcodecs NEEDS product)
unshimmer_add_test(media_cli SOURCES evaluate_pictures_test.cpp folder_job_test.cpp media_test.cpp
    LIBRARIES unshimmer::test_ffmpeg unshimmer::test_portrait NEEDS product)
unshimmer_add_test(live SOURCES live_test.cpp LIBRARIES unshimmer::test_ffmpeg unshimmer::test_portrait NEEDS product)
unshimmer_add_test_plugin(frail frail_plugin.cpp)
set_target_properties(frail_test_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-plugins/frail)
unshimmer_add_test(faces_cli SOURCES awkward_faces_test.cpp choosing_faces_test.cpp faces_support.cpp false_faces_test.cpp
    key_frames_test.cpp steady_test.cpp
    LIBRARIES unshimmer::degrade unshimmer::picture unshimmer::test_portrait nlohmann_json::nlohmann_json
    NEEDS product frail_test_plugin)
unshimmer_add_test(faulty_plugins SOURCES faulty_plugins_test.cpp
    NEEDS product throwing_test_plugin other_version_test_plugin lost_library_test_plugin)
unshimmer_add_test(recognition SOURCES decisions_test.cpp recognition_test.cpp
    LIBRARIES unshimmer::network unshimmer::test_ffmpeg unshimmer::test_portrait nlohmann_json::nlohmann_json
    NEEDS product)
unshimmer_add_test(events_cli SOURCES events_test.cpp faces_support.cpp
    LIBRARIES unshimmer::picture unshimmer::test_portrait nlohmann_json::nlohmann_json NEEDS product)
unshimmer_add_test(galleries SOURCES galleries_test.cpp
    LIBRARIES unshimmer::picture unshimmer::test_portrait nlohmann_json::nlohmann_json NEEDS product)
unshimmer_add_test(train_cli SOURCES train_test.cpp
    LIBRARIES unshimmer::checkpoint unshimmer::test_photographs nlohmann_json::nlohmann_json NEEDS product)
add_dependencies(train_cli_test training)
unshimmer_add_test(case SOURCES case_test.cpp
    LIBRARIES unshimmer::picture unshimmer::sha256 unshimmer::test_portrait nlohmann_json::nlohmann_json NEEDS product)
