unshimmer_add_library(examples
    SOURCES augment.cpp camera.cpp epochs.cpp labels.cpp mining.cpp portraits.cpp reading.cpp scene.cpp targets.cpp
    LIBRARIES unshimmer::face unshimmer::picture nlohmann_json::nlohmann_json)
unshimmer_add_library(spoil
    SOURCES burst.cpp damage.cpp filming.cpp spoil.cpp
    LIBRARIES unshimmer::degrade unshimmer::examples unshimmer::fusion unshimmer::media)
