unshimmer_add_library(face
    SOURCES appearance.cpp blend.cpp crop.cpp detection.cpp detector.cpp path.cpp scan.cpp tiles.cpp tracker.cpp usability.cpp
    LIBRARIES unshimmer::imaging unshimmer::network)
