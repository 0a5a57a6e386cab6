unshimmer_add_library(graph
    SOURCES
        check.cpp dot.cpp expand.cpp faults.cpp file.cpp installation.cpp json.cpp lineage.cpp schema.cpp scope.cpp
        snapshot.cpp wiring.cpp
        actor.cpp compute_pool.cpp inbox.cpp journal.cpp lanes.cpp pool.cpp result.cpp routes.cpp run.cpp scheduler.cpp
    LIBRARIES unshimmer::plugins unshimmer::cuda nlohmann_json::nlohmann_json TBB::tbb)

# The engine for other programs. It exports only `Engine` and `Harness`.
add_library(unshimmer_engine SHARED engine.cpp terminals.cpp ../plugins/harness.cpp)
add_library(unshimmer::engine ALIAS unshimmer_engine)
target_include_directories(unshimmer_engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(unshimmer_engine PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(unshimmer_engine PUBLIC unshimmer::sdk PRIVATE unshimmer::graph)
set_target_properties(unshimmer_engine PROPERTIES
    OUTPUT_NAME unshimmer EXPORT_NAME engine DEFINE_SYMBOL UNSHIMMER_BUILDING_ENGINE
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_dependencies(product unshimmer_engine)
