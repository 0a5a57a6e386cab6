unshimmer_add_library(imaging
    SOURCES cubic.cpp fine_detail.cpp geometry.cpp network_view.cpp pixels.cpp tone_curve.cpp warp.cpp
    LIBRARIES unshimmer::sdk TBB::tbb opencv_core opencv_imgproc)
unshimmer_vectorise(imaging)
