unshimmer_add_library(degrade
    SOURCES elastic.cpp fourier.cpp pupil.cpp tilt.cpp turbulence.cpp varying_blur.cpp zernike.cpp
    LIBRARIES unshimmer::imaging opencv_core opencv_imgproc opencv_imgcodecs PkgConfig::libav)

unshimmer_add_plugin(degrade SOURCES elastic_node.cpp turbulence_node.cpp LIBRARIES unshimmer::degrade)
