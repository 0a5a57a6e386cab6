add_executable(unshimmer command.cpp console.cpp installation.cpp main.cpp manual.cpp safeguards.cpp session.cpp)
target_compile_definitions(unshimmer PRIVATE UNSHIMMER_VERSION="${PROJECT_VERSION}")
find_package(indicators CONFIG REQUIRED)
target_link_libraries(unshimmer PRIVATE unshimmer::graph Boost::program_options indicators::indicators opencv_core)
add_dependencies(unshimmer shared_files)
add_dependencies(product unshimmer)

target_sources(unshimmer PRIVATE
    evidence/difference.cpp evidence/evidence.cpp evidence/page.cpp evidence/record.cpp evidence/report.cpp
    evidence/timing.cpp)
target_link_libraries(unshimmer PRIVATE unshimmer::files unshimmer::sha256)

target_sources(unshimmer PRIVATE check.cpp nodes.cpp replay.cpp restore.cpp run.cpp)
target_sources(unshimmer PRIVATE degrade.cpp train.cpp)
target_sources(unshimmer PRIVATE devices.cpp model.cpp)
target_link_libraries(unshimmer PRIVATE unshimmer::fetch unshimmer::recognise)
target_sources(unshimmer PRIVATE evaluate_pictures.cpp)
target_sources(unshimmer PRIVATE enrol.cpp evaluate.cpp identify.cpp merge.cpp recognition.cpp verify.cpp)
