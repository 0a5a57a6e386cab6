find_program(FFMPEG ffmpeg REQUIRED)
find_program(FFPROBE ffprobe REQUIRED)

# What support.hpp and video_fixture.hpp need.
add_library(unshimmer_test_ffmpeg INTERFACE)
add_library(unshimmer::test_ffmpeg ALIAS unshimmer_test_ffmpeg)
target_compile_definitions(unshimmer_test_ffmpeg INTERFACE FFMPEG="'${FFMPEG}'" FFPROBE="'${FFPROBE}'")
target_link_libraries(unshimmer_test_ffmpeg INTERFACE unshimmer::media)

unshimmer_add_test(media
    SOURCES planning_test.cpp video_files_test.cpp video_pixels_test.cpp video_streams_test.cpp
    LIBRARIES unshimmer::test_ffmpeg)
unshimmer_add_test(stream SOURCES stream_test.cpp LIBRARIES unshimmer::media)
unshimmer_add_test(picture SOURCES picture_metadata_test.cpp picture_test.cpp
    LIBRARIES unshimmer::test_ffmpeg Exiv2::exiv2lib heif PkgConfig::picture_libraries)
