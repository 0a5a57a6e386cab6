unshimmer_add_plugin(basic)
if(UNSHIMMER_ENGINE_ONLY)
    return()
endif()

unshimmer_add_plugin(media LIBRARIES unshimmer::media)
unshimmer_add_plugin(face LIBRARIES unshimmer::face_records unshimmer::picture)
unshimmer_add_plugin(fusion LIBRARIES unshimmer::face_records unshimmer::fusion)
unshimmer_add_plugin(restore LIBRARIES unshimmer::face_records unshimmer::restore)
unshimmer_add_plugin(recognise LIBRARIES unshimmer::recognise)
unshimmer_add_plugin(measure LIBRARIES unshimmer::measure)
unshimmer_add_plugin(evidence LIBRARIES unshimmer::face_records unshimmer::picture)

# The tests link the same nodes to another queue.
add_library(degrade_nodes OBJECT degrade/elastic.cpp degrade/turbulence.cpp)
target_link_libraries(degrade_nodes PUBLIC unshimmer::lent_stream)
unshimmer_add_plugin(degrade NODES degrade_nodes LIBRARIES unshimmer::degrade_queue)

# Two plugins, so that the prior and the detector can be trained where there is no libav, whose FFT `turbulence` uses.
unshimmer_add_plugin(epochs LIBRARIES unshimmer::checkpoint unshimmer::examples unshimmer::inputs)
unshimmer_add_plugin(spoil LIBRARIES unshimmer::face_records unshimmer::spoil)

# The plugin itself needs no libtorch. So every build has the same nodes, and only a run that trains loads it.
unshimmer_add_plugin(train LIBRARIES unshimmer::train unshimmer::recognise)
