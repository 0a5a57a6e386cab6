find_package(ZLIB REQUIRED)

unshimmer_add_library(recognise
    SOURCES blur.cpp calibration.cpp calibration_file.cpp evaluation.cpp gallery.cpp index.cpp judge.cpp metric.cpp
        pairs.cpp rates.cpp signature.cpp
    LIBRARIES unshimmer::files unshimmer::imaging nlohmann_json::nlohmann_json ZLIB::ZLIB)
set_source_files_properties(index.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)
