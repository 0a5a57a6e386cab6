unshimmer_add_test(mutation SOURCES parsers_test.cpp report_test.cpp
    LIBRARIES unshimmer::dlib_file unshimmer::examples unshimmer::inputs unshimmer::recognise Exiv2::exiv2lib
    NEEDS unshimmer basic_plugin evidence_plugin media_plugin)
