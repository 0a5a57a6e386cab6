unshimmer_add_library(examples
    SOURCES augment.cpp camera.cpp epochs.cpp labels.cpp portraits.cpp reading.cpp scene.cpp targets.cpp
    LIBRARIES unshimmer::face unshimmer::picture unshimmer::sdk nlohmann_json::nlohmann_json)
unshimmer_add_library(spoil
    SOURCES damage.cpp filming.cpp spoil.cpp
    LIBRARIES unshimmer::degrade unshimmer::examples unshimmer::fusion)

# Two plugins, so that the prior and the detector can be trained where there is no libav, whose FFT `turbulence` uses.
unshimmer_add_plugin(epochs
    SOURCES augment_node.cpp face_epochs_node.cpp feed.cpp new_identities_node.cpp scene_epochs_node.cpp survey.cpp
    LIBRARIES unshimmer::checkpoint unshimmer::examples unshimmer::inputs TBB::tbb)
unshimmer_add_plugin(spoil SOURCES film_node.cpp spoil_node.cpp LIBRARIES unshimmer::face_records unshimmer::spoil)
