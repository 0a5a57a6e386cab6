unshimmer_add_library(measure
    SOURCES feature_model.cpp fidelity.cpp frechet.cpp lpips.cpp meter.cpp niqe.cpp score_table.cpp
    LIBRARIES unshimmer::files unshimmer::imaging unshimmer::network)
