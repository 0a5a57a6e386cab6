find_package(PkgConfig REQUIRED)
find_package(exiv2 CONFIG REQUIRED GLOBAL)
find_package(libheif CONFIG REQUIRED GLOBAL)
pkg_check_modules(picture_libraries REQUIRED IMPORTED_TARGET GLOBAL cfitsio pugixml zlib)
unshimmer_add_library(picture
    SOURCES
        picture/decode_common.cpp picture/decode_fits.cpp picture/decode_heif.cpp picture/embedded.cpp picture/label.cpp
        picture/metadata.cpp picture/orientation.cpp picture/png_chunks.cpp picture/reading.cpp picture/writing.cpp
        picture/xmp.cpp
    LIBRARIES unshimmer::files unshimmer::imaging opencv_imgcodecs)
target_link_libraries(unshimmer_picture PRIVATE Boost::headers Exiv2::exiv2lib heif PkgConfig::picture_libraries)
# A program shares this lock with its plugins only if it exports it.
target_link_options(unshimmer_picture INTERFACE LINKER:--export-dynamic-symbol=unshimmer_exiv2_mutex)
unshimmer_add_library(inputs SOURCES video/container_names.cpp inputs.cpp LIBRARIES unshimmer::lists unshimmer::picture)

# FFmpeg 8.1 is the first whose HTTP can be kept from following a redirect.
pkg_check_modules(libav REQUIRED IMPORTED_TARGET GLOBAL
    libavcodec>=62 libavformat>=62.12 libavutil libswresample libswscale)
unshimmer_add_library(media
    SOURCES
        clip_reader.cpp outputs.cpp picture_clip.cpp selection.cpp colour/chroma.cpp colour/colour.cpp colour/planes.cpp
        colour/usual_yuv.cpp stream/backlog.cpp stream/connection.cpp stream/pace.cpp stream/receiver.cpp
        stream/stream_reader.cpp video/canvas.cpp video/container.cpp video/damage.cpp video/decoded_frame.cpp
        video/demuxer.cpp video/libav.cpp video/muxer.cpp video/round_trip.cpp video/side_streams.cpp
        video/side_timing.cpp
        video/sound_transcoder.cpp video/tags.cpp video/video_reader.cpp video/video_streams.cpp video/video_writer.cpp
    LIBRARIES unshimmer::inputs unshimmer::picture PkgConfig::libav ${CMAKE_DL_LIBS})
set_property(SOURCE colour/usual_yuv.cpp PROPERTY COMPILE_OPTIONS -O3)  # -O2 leaves its loops unvectorised
