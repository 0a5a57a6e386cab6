find_program(FFMPEG ffmpeg REQUIRED)
find_program(FFPROBE ffprobe REQUIRED)
add_compile_definitions(FFMPEG="'${FFMPEG}'" FFPROBE="'${FFPROBE}'")

unshimmer_add_test(media
    SOURCES nodes_test.cpp picture_test.cpp planning_test.cpp video_pixels_test.cpp video_streams_test.cpp
    LIBRARIES unshimmer::plugins unshimmer::media
    NEEDS media_plugin)
