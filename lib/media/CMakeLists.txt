unshimmer_add_library(picture
    SOURCES picture/label.cpp picture/metadata.cpp picture/orientation.cpp picture/picture.cpp
    LIBRARIES unshimmer::files unshimmer::imaging opencv_imgcodecs)
unshimmer_add_library(inputs SOURCES video/container_names.cpp inputs.cpp LIBRARIES unshimmer::picture)

find_package(PkgConfig REQUIRED)
pkg_check_modules(libav REQUIRED IMPORTED_TARGET GLOBAL libavcodec>=62 libavformat libavutil libswresample libswscale)
unshimmer_add_library(media
    SOURCES
        clip_reader.cpp outputs.cpp picture_clip.cpp selection.cpp colour/colour.cpp colour/planes.cpp
        colour/usual_yuv.cpp video/canvas.cpp video/container.cpp video/damage.cpp video/libav.cpp video/muxer.cpp
        video/side_streams.cpp video/sound_transcoder.cpp video/video_reader.cpp video/video_streams.cpp
        video/video_writer.cpp
    LIBRARIES unshimmer::inputs unshimmer::picture PkgConfig::libav)
set_property(SOURCE colour/usual_yuv.cpp PROPERTY COMPILE_OPTIONS -O3)  # -O2 leaves its loops unvectorised
