unshimmer_add_library(picture
    SOURCES label.cpp metadata.cpp orientation.cpp picture.cpp
    LIBRARIES unshimmer::files unshimmer::imaging opencv_imgcodecs)
unshimmer_add_library(inputs SOURCES container_names.cpp inputs.cpp LIBRARIES unshimmer::picture)

find_package(PkgConfig REQUIRED)
pkg_check_modules(libav REQUIRED IMPORTED_TARGET GLOBAL libavcodec>=62 libavformat libavutil libswresample libswscale)
unshimmer_add_library(media
    SOURCES
        canvas.cpp clip_reader.cpp colour.cpp container.cpp damage.cpp libav.cpp muxer.cpp outputs.cpp
        picture_clip.cpp planes.cpp selection.cpp side_streams.cpp sound_transcoder.cpp usual_yuv.cpp video_reader.cpp video_streams.cpp
        video_writer.cpp
    LIBRARIES unshimmer::inputs unshimmer::picture PkgConfig::libav)
set_property(SOURCE usual_yuv.cpp PROPERTY COMPILE_OPTIONS -O3)  # -O2 leaves its loops unvectorised

unshimmer_add_plugin(media SOURCES read_node.cpp write_node.cpp LIBRARIES unshimmer::media)
