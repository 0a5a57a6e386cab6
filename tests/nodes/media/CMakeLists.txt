find_program(FFMPEG ffmpeg REQUIRED)
find_program(FFPROBE ffprobe REQUIRED)
add_compile_definitions(FFMPEG="'${FFMPEG}'" FFPROBE="'${FFPROBE}'")

unshimmer_add_test(picture SOURCES picture_test.cpp LIBRARIES unshimmer::picture)
