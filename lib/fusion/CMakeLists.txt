unshimmer_add_library(fusion
    SOURCES
        blur.cpp camera.cpp deconvolution.cpp diagnosis.cpp exposure.cpp filter.cpp filter_input.cpp flow.cpp fusion.cpp
        key_frames.cpp layer.cpp registration.cpp spectrum.cpp spread_burst.cpp texture.cpp tween.cpp wander.cpp
        weights.cpp
    LIBRARIES unshimmer::imaging unshimmer::network opencv_core opencv_imgproc)
unshimmer_vectorise(fusion)
