unshimmer_add_library(restore
    SOURCES denoiser.cpp ensemble.cpp lttgan.cpp onnx_restorer.cpp sampler.cpp smoothing.cpp trust.cpp
    LIBRARIES unshimmer::imaging unshimmer::network opencv_imgproc)
unshimmer_vectorise(restore)
