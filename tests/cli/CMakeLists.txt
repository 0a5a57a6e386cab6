unshimmer_add_test(restorers SOURCES methods_test.cpp model_test.cpp
    LIBRARIES unshimmer::network unshimmer::test_portrait opencv_imgcodecs NEEDS product)
unshimmer_add_test(media_cli SOURCES media_test.cpp LIBRARIES unshimmer::test_ffmpeg unshimmer::test_portrait NEEDS product)
