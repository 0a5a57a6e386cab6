unshimmer_add_library(restore
    SOURCES denoiser.cpp ensemble.cpp lttgan.cpp onnx_restorer.cpp sampler.cpp
    LIBRARIES unshimmer::network opencv_imgproc)

unshimmer_add_plugin(restore
    SOURCES diffusion_restore_node.cpp enhance_node.cpp gan_invert_node.cpp restoring.cpp
    LIBRARIES unshimmer::restore unshimmer::imaging)
