unshimmer_add_library(graph
    SOURCES
        dot.cpp faults.cpp installation.cpp json.cpp lineage.cpp schema.cpp snapshot.cpp
        load/check.cpp load/expand.cpp load/file.cpp load/parameters.cpp load/scope.cpp load/wiring.cpp
        run/actor.cpp run/executor.cpp run/join.cpp run/journal.cpp run/lanes.cpp run/result.cpp run/routes.cpp run/run.cpp
        run/scheduler.cpp run/tbb_executor.cpp
    LIBRARIES unshimmer::plugins unshimmer::cuda unshimmer::files nlohmann_json::nlohmann_json TBB::tbb)

# The engine for other programs. It exports only what graph/include declares, `Harness`, and what commands/ adds.
add_library(unshimmer_engine SHARED embedded.cpp engine.cpp terminals.cpp ../plugins/harness.cpp)
add_library(unshimmer::engine ALIAS unshimmer_engine)
target_include_directories(unshimmer_engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(unshimmer_engine PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(unshimmer_engine PUBLIC unshimmer::sdk PRIVATE unshimmer::graph)
set_target_properties(unshimmer_engine PROPERTIES
    OUTPUT_NAME unshimmer EXPORT_NAME engine DEFINE_SYMBOL UNSHIMMER_BUILDING_ENGINE
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_dependencies(product unshimmer_engine)
