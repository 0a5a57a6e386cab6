unshimmer_add_library(face
    SOURCES
        appearance.cpp blend.cpp crop.cpp detection.cpp detector.cpp path.cpp scan.cpp selection.cpp tiles.cpp
        track_table.cpp tracker.cpp usability.cpp
    LIBRARIES unshimmer::files unshimmer::imaging unshimmer::network)
unshimmer_vectorise(face)
