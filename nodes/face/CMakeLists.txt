unshimmer_add_library(face
    SOURCES
        appearance.cpp blend.cpp crop.cpp detection.cpp detector.cpp path.cpp scan.cpp selection.cpp tiles.cpp
        track_table.cpp tracker.cpp usability.cpp
    LIBRARIES unshimmer::files unshimmer::imaging unshimmer::network)
unshimmer_add_library(face_records SOURCES records.cpp LIBRARIES unshimmer::face unshimmer::sdk)

unshimmer_add_plugin(face
    SOURCES
        align_node.cpp detect_node.cpp follow_node.cpp paste_node.cpp read_tracks_node.cpp select_node.cpp
        track_node.cpp write_faces_node.cpp write_tracks_node.cpp
    LIBRARIES unshimmer::face_records unshimmer::picture)
