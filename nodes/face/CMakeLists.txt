unshimmer_add_library(face
    SOURCES appearance.cpp blend.cpp crop.cpp detection.cpp detector.cpp path.cpp scan.cpp tiles.cpp tracker.cpp usability.cpp
    LIBRARIES unshimmer::imaging unshimmer::network)

unshimmer_add_plugin(face
    SOURCES align_node.cpp detect_node.cpp follow_node.cpp paste_node.cpp records.cpp track_node.cpp write_faces_node.cpp
    LIBRARIES unshimmer::face unshimmer::picture)
