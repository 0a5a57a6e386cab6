find_package(indicators CONFIG REQUIRED)

add_executable(unshimmer
    command.cpp console.cpp installation.cpp main.cpp manual.cpp options.cpp recognition.cpp session.cpp
    signals.cpp
    # The commands
    gallery.cpp
    calibrate.cpp check.cpp degrade.cpp devices.cpp enrol.cpp evaluate.cpp evaluate_pictures.cpp identify.cpp merge.cpp
    model.cpp nodes.cpp replay.cpp restore.cpp run.cpp steady.cpp train.cpp verify.cpp
    # What they record of a run
    evidence/case.cpp evidence/difference.cpp evidence/evidence.cpp evidence/exhibits.cpp evidence/html.cpp
    evidence/page.cpp evidence/record.cpp evidence/redirection.cpp evidence/renaming.cpp evidence/replay.cpp
    evidence/report.cpp evidence/timing.cpp evidence/whereabouts.cpp)
target_compile_definitions(unshimmer PRIVATE UNSHIMMER_VERSION="${PROJECT_VERSION}")
target_link_libraries(unshimmer PRIVATE
    unshimmer::commands Boost::program_options indicators::indicators opencv_core
    unshimmer::files unshimmer::sha256 unshimmer::fetch unshimmer::recognise)
add_dependencies(unshimmer shared_files)
add_dependencies(product unshimmer)
