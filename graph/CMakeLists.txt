unshimmer_add_library(graph
    SOURCES
        check.cpp dot.cpp expand.cpp faults.cpp file.cpp json.cpp schema.cpp scope.cpp snapshot.cpp wiring.cpp
        actor.cpp inbox.cpp journal.cpp pool.cpp result.cpp run.cpp scheduler.cpp
    LIBRARIES unshimmer::plugins nlohmann_json::nlohmann_json TBB::tbb)
