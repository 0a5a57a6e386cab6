unshimmer_add_library(picture
    SOURCES metadata.cpp orientation.cpp picture.cpp
    LIBRARIES unshimmer::files unshimmer::imaging opencv_imgcodecs)
