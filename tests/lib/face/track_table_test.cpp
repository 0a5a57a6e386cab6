#include "lib/face/track_table.hpp"

#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::face {
namespace {

std::map<int, TrackRows> read(const std::string& text) {
    return read_table(test::TemporaryFolder().write("tracks.csv", text));
}

TEST(TrackTable, ReadsTheSameHoweverASpreadsheetSavedIt) {
    for (const char* text : {"Frame,Track,X,Y,Width,Height,Opacity\n3,1,10,20,30,40,0.5\n",
                             "sep=;\r\nframe;track;x;y;width;height;OPACITY\r\n3.0;1;10;20;30;40;0.5\r\n",
                             "Tracks, edited\n\nopacity;frame;track;x;y;width;height;note;\n0.5;3;1;10;20;30;40;;\n"}) {
        const TrackRow row = read(text).at(1).at(3);
        EXPECT_EQ(row.face.box, cv::Rect2f(10, 20, 30, 40)) << text;
        EXPECT_EQ(row.opacity, 0.5F) << text;
    }
}

TEST(TrackTable, WhatCouldOnlyBeGuessedIsRefusedWithItsLine) {
    const std::string header = "frame,track,x,y,width,height\n";
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {header + "0,1,10,5,20,30,40\n", "line 2: it has 7 fields"},
             {header + "0,1,\"10,5\",20,30,40\n", "write it with a decimal point"},
             {header + "1.000,1,10,20,30,40\n", "line 2: `frame` must be a whole number"},
             {"0,1,10,20,30,40\n" + header, "line 1: this row is above the header"},
             {"opacity,Opacity," + header, "line 1: the columns `opacity` and `Opacity`"}}) {
        EXPECT_THAT(test::error_of([&] { read(text); }), testing::HasSubstr(message));
    }
}

}  // namespace
}  // namespace unshimmer::face
