unshimmer_add_library(fusion
    SOURCES blur.cpp deconvolution.cpp exposure.cpp flow.cpp fusion.cpp registration.cpp spectrum.cpp weights.cpp
    LIBRARIES unshimmer::imaging opencv_core opencv_imgproc TBB::tbb)

unshimmer_add_plugin(fusion SOURCES burst.cpp deconvolve_node.cpp fuse_node.cpp LIBRARIES unshimmer::fusion)
