unshimmer_add_library(restore
    SOURCES denoiser.cpp ensemble.cpp lttgan.cpp onnx_restorer.cpp sampler.cpp
    LIBRARIES unshimmer::network opencv_imgproc)
