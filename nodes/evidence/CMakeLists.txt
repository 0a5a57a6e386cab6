unshimmer_add_plugin(evidence SOURCES note_faces_node.cpp LIBRARIES unshimmer::imaging opencv_imgcodecs)
