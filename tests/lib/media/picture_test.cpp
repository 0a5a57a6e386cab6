#include "lib/media/picture/picture.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "lib/media/picture/label.hpp"
#include "tests/lib/media/support.hpp"

namespace unshimmer::media {
namespace {

using namespace std::string_literals;
using test::difference;
using test::fails_with;
using test::noise;
using testing::IsEmpty;

std::string little_endian(std::size_t number, int bytes) {
    return {reinterpret_cast<const char*>(&number), std::size_t(bytes)};
}

/// A TIFF structure with 16-bit tags, and `data` at offset 8.
std::string tiff(const std::vector<std::pair<int, int>>& tags, const std::string& data = "") {
    std::string bytes = "II*\0"s + little_endian(8 + data.size(), 4) + data + little_endian(tags.size(), 2);
    for (const auto& [tag, value] : tags) {
        bytes += little_endian(tag, 2) + little_endian(3, 2) + little_endian(1, 4) + little_endian(value, 4);
    }
    return bytes + little_endian(0, 4);
}

/// The least that libpng accepts as a profile, filled out with bytes that do not compress.
std::string icc_profile(const std::string& space, int bytes) {
    std::string profile(noise({bytes, 1}, CV_8U).clone().ptr<char>(), bytes);
    profile.replace(0, 132, 132, '\0');
    for (int i = 0; i < 4; ++i) profile[i] = static_cast<char>(bytes >> (24 - 8 * i));
    profile.replace(12, 12, "mntr" + space + "XYZ ").replace(36, 4, "acsp");
    return profile.replace(68, 12, "\0\0\xF6\xD6\0\1\0\0\0\0\xD3\x2D"s);
}

class PictureFile : public test::MediaTest {
protected:
    Picture read(const std::string& name) { return read_picture(folder / name, warn); }

    Picture through(const std::string& name, const Picture& picture) {
        folder.write(name, encode_picture(name, picture, {.lossless = true}, warn));
        return read(name);
    }
};

TEST_F(PictureFile, HasRedFirst) {
    ffmpeg("-f lavfi -i color=0xFF8000:s=8x8,format=rgb24 -frames:v 1 orange.png");
    const auto pixel = load_rgb(folder / "orange.png").at<cv::Vec3b>(0, 0);
    EXPECT_LE(cv::norm(pixel, cv::Vec3b(255, 128, 0), cv::NORM_INF), 3);
}

TEST_F(PictureFile, KeepsDepthChannelsAndAlphaExactly) {
    for (const char* name : {"a.png", "a.TIF"}) {
        for (const int type : {CV_8UC1, CV_8UC3, CV_16UC1, CV_16UC3}) {
            const cv::Mat image = noise({17, 9}, type);
            EXPECT_EQ(difference(through(name, {image}).image, image), 0) << name << type;
            if (image.channels() == 1) continue;
            const cv::Mat alpha = noise({17, 9}, image.depth());
            const Picture back = through(name, {image, alpha});
            EXPECT_EQ(difference(back.image, image), 0) << name << type;
            EXPECT_EQ(difference(back.alpha, alpha), 0) << name << type;
        }
    }
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(PictureFile, LeavesColourUnderAlphaAsItIs) {
    folder.write("in.png", encode_picture("in.png", {noise({8, 8}, CV_8UC3), noise({8, 8}, CV_8U)}, {}, warn));
    ffmpeg("-i in.png straight.tif");
    EXPECT_EQ(difference(read("straight.tif").image, read("in.png").image), 0);
    EXPECT_EQ(difference(read("straight.tif").alpha, read("in.png").alpha), 0);
}

TEST_F(PictureFile, TakesDepthFromTheFileNotFromItsValues) {
    const cv::Mat dark = noise({8, 8}, CV_16U) / 300;
    EXPECT_EQ(difference(through("dark.tif", {dark}).image, dark), 0);
}

TEST_F(PictureFile, WarnsOfWhatAFormatCannotHold) {
    const Picture back = through("a.jpg", {cv::Mat(8, 8, CV_16UC3, cv::Scalar::all(100 * 257)), noise({8, 8}, CV_16U)});
    EXPECT_LE(difference(back.image, cv::Mat(8, 8, CV_8UC3, cv::Scalar::all(100))), 1);
    EXPECT_THAT(warnings, testing::AllOf(warned("16 bits"), warned("alpha")));
}

TEST_F(PictureFile, StandsUprightAndIsNotTurnedTwice) {
    for (int code = 1; code <= 8; ++code) {
        const Metadata tagged{.exif = tiff({{274, code}}),
                              .xmp = "<x tiff:Orientation=\"" + std::to_string(code) + "\"/>"};
        const Picture upright = through("in.jpg", {noise({24, 16}, CV_8UC3), {}, tagged});
        const cv::Mat shown = cv::imread(folder / "in.jpg", cv::IMREAD_COLOR_RGB);
        EXPECT_EQ(shown.cols, code > 4 ? 16 : 24);
        EXPECT_EQ(difference(upright.image, shown), 0) << code;

        EXPECT_EQ(through("out.png", upright).metadata.xmp, "<x tiff:Orientation=\"1\"/>");
        EXPECT_EQ(difference(cv::imread(folder / "out.png", cv::IMREAD_COLOR_RGB), shown), 0) << code;

        const Orientation turn = Orientation::from_exif(code);
        EXPECT_EQ(difference(turn.inverse().apply(turn.apply(shown)), shown), 0) << code;
    }
}

TEST_F(PictureFile, CarriesItsProfileAndMetadataBetweenFormats) {
    for (const int bytes : {400, 150'000}) {
        const Metadata metadata{tiff({{296, 2}}), "<x:xmpmeta/>", icc_profile("RGB ", bytes)};
        Picture picture{noise({8, 8}, CV_8UC3), {}, metadata};
        for (const char* name : {"a.jpg", "b.png", "c.webp", "d.jpg"}) {
            picture = through(name, picture);
            EXPECT_TRUE(picture.metadata.icc_profile == metadata.icc_profile) << name << bytes;
            EXPECT_EQ(picture.metadata.exif, metadata.exif) << name;
            EXPECT_EQ(picture.metadata.xmp, metadata.xmp) << name;
        }
    }
}

TEST_F(PictureFile, CarriesItsProfileAndXmpThroughTiff) {
    const Picture picture{
        noise({9, 7}, CV_16UC3), {}, {.xmp = "<x:xmpmeta />", .icc_profile = icc_profile("RGB ", 400)}};
    const Picture back = through("a.tif", picture);
    EXPECT_EQ(difference(back.image, picture.image), 0);
    EXPECT_EQ(back.metadata.xmp, picture.metadata.xmp);
    EXPECT_THAT(probe("a.tif", "frame_side_data=side_data_type,size"), testing::HasSubstr("ICC profile,400"));
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(PictureFile, SaysOnceThatItIsGeneratedAndKeepsItsOwnXmp) {
    const std::string own = "<rdf:RDF><rdf:Description dc:creator='me'/></rdf:RDF>";
    for (const char* name : {"a.png", "a.jpg", "a.tif", "a.webp"}) {
        const std::string xmp = through(name, {noise({8, 8}, CV_8UC3), {}, {.xmp = labelled_xmp(own)}}).metadata.xmp;
        EXPECT_THAT(xmp, testing::ContainsRegex("creator='me'.*generated pixels.*TrainedAlgorithmicMedia")) << name;
        EXPECT_EQ(labelled_xmp(xmp), xmp);
    }
    through("a.bmp", read("a.png"));
    EXPECT_THAT(warnings, warned("the label"));
}

TEST_F(PictureFile, ThatClaimsTooManyPixelsIsRefusedByItsHeader) {
    const auto claiming = [&](const char* name, const std::string& real_size, const std::string& claimed) {
        std::string bytes = encode_picture(name, {noise({19, 19}, CV_8UC3)}, {}, warn);
        folder.write(name, bytes.replace(bytes.find(real_size), claimed.size(), claimed));
    };
    claiming("a.png", "\0\0\0\x13\0\0\0\x13"s, "\0\0\x4E\x20\0\0\x4E\x20"s);
    claiming("a.jpg", "\0\x13\0\x13"s, "\x4E\x20\x4E\x20");
    claiming("a.bmp", "\x13\0\0\0\x13\0"s, "\x20\x4E\0\0\x20\x4E"s);
    folder.write("a.tif", tiff({{256, 20000}, {257, 20000}}));
    for (const char* name : {"a.png", "a.jpg", "a.bmp", "a.tif"}) {
        EXPECT_THAT([&] { read(name); }, fails_with("20000x20000 is over the limit of 250 megapixels")) << name;
    }
}

TEST_F(PictureFile, DropsAProfileThatNoLongerDescribesIt) {
    const Picture converted{noise({8, 8}, CV_8UC3), {}, {.icc_profile = icc_profile("CMYK", 400)}};
    EXPECT_THAT(through("a.jpg", converted).metadata.icc_profile, IsEmpty());
}

TEST_F(PictureFile, KeepsWideGamutTags) {
    ffmpeg("-f lavfi -i testsrc=s=32x32,setparams=color_primaries=smpte432:color_trc=iec61966-2-1 -frames:v 1 p3.png");
    through("out.png", read("p3.png"));
    EXPECT_EQ(probe("out.png", "frame=color_primaries,color_transfer"), "smpte432,iec61966-2-1");
}

TEST_F(PictureFile, NeverTakesBlackInkForAlpha) {
    const auto one_pixel = [](const std::string& inks) {
        const int bytes = static_cast<int>(inks.size());
        return tiff({{256, 1}, {257, 1}, {258, 2 * bytes}, {262, 5}, {273, 8}, {277, 4}, {279, bytes}}, inks);
    };
    folder.write("cyan.tif", one_pixel("\xFF\0\0\0"s));
    EXPECT_EQ(read("cyan.tif").image.at<cv::Vec3b>(0, 0), cv::Vec3b(0, 255, 255));
    EXPECT_TRUE(read("cyan.tif").alpha.empty());

    folder.write("deep.tif", one_pixel(std::string(8, '\1')));
    EXPECT_THAT([&] { read("deep.tif"); }, fails_with("deep.tif: is CMYK"));
}

TEST_F(PictureFile, FailsByNameWhenCutShortOrEmpty) {
    for (const std::string name : {"a.jpg", "a.png", "a.tif", "a.webp", "a.bmp"}) {
        const std::string whole = encode_picture(name, {noise({64, 64}, CV_8UC3)}, {}, warn);
        for (const double share : {0.0, 0.01, 0.6, 0.95}) {
            folder.write(name, whole.substr(0, static_cast<std::size_t>(whole.size() * share)));
            EXPECT_THAT([&] { read(name); }, fails_with(name + ": ")) << share;
        }
    }
}

TEST_F(PictureFile, SaysWhenItHasMorePages) {
    cv::imwritemulti(folder / "stack.tif", std::vector<cv::Mat>(2, noise({8, 8}, CV_8U)));
    read("stack.tif");
    EXPECT_THAT(warnings, warned("first page"));
}

TEST_F(PictureFile, IsSavedFromFloats) {
    save_picture(folder / "a.png", cv::Mat(2, 2, CV_32FC3, cv::Scalar(1.5, 0.2, -1)), files::Existing::refuse);
    EXPECT_EQ(load_rgb(folder / "a.png").at<cv::Vec3b>(1, 1), cv::Vec3b(255, 51, 0));
}

TEST(Metadata, SurvivesAnyDamagedExifBlock) {
    const std::string whole = tiff({{274, 6}, {34675, 9}});
    cv::RNG random(1);
    for (int trial = 0; trial < 2000; ++trial) {
        Metadata metadata{.exif = whole.substr(0, random(whole.size()) + 1)};
        metadata.exif[random(metadata.exif.size())] = static_cast<char>(random(256));
        const std::size_t size = metadata.exif.size();
        take_orientation(metadata);
        EXPECT_EQ(metadata.exif.size(), size);
        EXPECT_LE(tiff_bytes(metadata.exif, 34675).size(), size);
    }
}

}  // namespace
}  // namespace unshimmer::media
