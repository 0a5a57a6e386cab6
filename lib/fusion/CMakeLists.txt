unshimmer_add_library(fusion
    SOURCES blur.cpp deconvolution.cpp exposure.cpp flow.cpp fusion.cpp registration.cpp spectrum.cpp weights.cpp
    LIBRARIES unshimmer::imaging opencv_core opencv_imgproc)
