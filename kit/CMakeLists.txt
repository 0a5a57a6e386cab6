unshimmer_add_library(face_records SOURCES face_records.cpp LIBRARIES unshimmer::face unshimmer::sdk)
unshimmer_add_library(lent_stream SOURCES lent_stream.cpp LIBRARIES unshimmer::degrade unshimmer::sdk)
