unshimmer_add_library(measure
    SOURCES feature_model.cpp fidelity.cpp frechet.cpp lpips.cpp niqe.cpp
    LIBRARIES unshimmer::imaging unshimmer::network)
