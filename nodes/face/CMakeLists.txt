unshimmer_add_library(face
    SOURCES appearance.cpp blend.cpp crop.cpp detection.cpp detector.cpp path.cpp tiles.cpp tracker.cpp
    LIBRARIES unshimmer::imaging)
