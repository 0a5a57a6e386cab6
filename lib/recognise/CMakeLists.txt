find_package(ZLIB REQUIRED)

set(dlib_sha256 55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30 CACHE INTERNAL "Of its maker's file")
unshimmer_add_library(dlib_file SOURCES describe/dlib_file.cpp LIBRARIES unshimmer::files unshimmer::network)

unshimmer_add_library(recognise
    SOURCES
        decider.cpp look_schedule.cpp packed_rows.cpp search.cpp sequential_search.cpp sighting.cpp signature.cpp
        calibration/blur_calibration.cpp
        calibration/calibrate.cpp calibration/calibration.cpp calibration/calibration_file.cpp calibration/cohort.cpp
        calibration/tail.cpp describe/blur.cpp describe/dlib_resnet.cpp describe/embedder.cpp describe/feeding.cpp
        evaluate/evaluation.cpp evaluate/pairs.cpp evaluate/rates.cpp evaluate/score_files.cpp gallery/gallery.cpp
        gallery/change.cpp gallery/index.cpp gallery/merge.cpp
    LIBRARIES unshimmer::lists unshimmer::imaging unshimmer::network unshimmer::sha256 nlohmann_json::nlohmann_json
        Boost::headers ZLIB::ZLIB)
add_dependencies(unshimmer_recognise dlib_weights)
set_source_files_properties(packed_rows.cpp signature.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)
set_source_files_properties(describe/embedder.cpp PROPERTIES COMPILE_DEFINITIONS UNSHIMMER_DLIB_SHA256="${dlib_sha256}")
