#include "lib/media/picture/picture.hpp"

#include <fitsio.h>
#include <libheif/heif.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/media/inputs.hpp"
#include "lib/media/outputs.hpp"
#include "tests/lib/media/picture_fixture.hpp"

namespace unshimmer::media {
namespace {

using namespace std::string_literals;
using test::difference;
using test::fails_with;
using test::noise;
using test::PictureFile;
using test::tiff;
using testing::HasSubstr;
using testing::IsEmpty;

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
                              .xmp = test::xmp("<tiff:Orientation>" + std::to_string(code) + "</tiff:Orientation>")};
        const Picture upright = through("in.jpg", {noise({24, 16}, CV_8UC3), {}, tagged});
        const cv::Mat shown = cv::imread(folder / "in.jpg", cv::IMREAD_COLOR_RGB);
        EXPECT_EQ(shown.cols, code > 4 ? 16 : 24);
        EXPECT_EQ(difference(upright.image, shown), 0) << code;

        through("out.png", upright);
        EXPECT_THAT(bytes("out.png"), HasSubstr("<tiff:Orientation>1<"));
        EXPECT_EQ(difference(cv::imread(folder / "out.png", cv::IMREAD_COLOR_RGB), shown), 0) << code;

        const Orientation turn = Orientation::from_exif(code);
        EXPECT_EQ(difference(turn.inverse().apply(turn.apply(shown)), shown), 0) << code;
    }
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

TEST_F(PictureFile, InTiffIsTurnedOnceByItsTag) {
    const cv::Mat stored = (cv::Mat_<uchar>(2, 3) << 1, 2, 3, 4, 5, 6);
    for (int code = 1; code <= 8; ++code) {
        folder.write("a.tif",
                     tiff({{256, 3}, {257, 2}, {258, 8}, {262, 1}, {273, 8}, {274, code}, {279, 6}}, "\1\2\3\4\5\6"));
        const cv::Mat shown = Orientation::from_exif(code).apply(stored);
        EXPECT_EQ(difference(through("b.png", read("a.tif")).image, shown), 0) << code;
    }
}

TEST_F(PictureFile, IsWhiteAtTheMaximumThatItsHeaderStates) {
    const auto value = [&](const std::string& file) {
        folder.write("a.pgm", file);
        return cv::mean(read("a.pgm").image)[0];
    };
    EXPECT_EQ(value("P5 1 1 4095\n\x0F\xFF"), 65535);
    EXPECT_EQ(value("P5\n# 9 9 9\n1 1\n1023\n\x01\x55"), 21845);
    EXPECT_EQ(value("P5 1 1 65535\n\x0F\xFF"), 4095);
    EXPECT_EQ(value("P6 1 1 15\n\x05\x01\x01"), 85);
    EXPECT_EQ(value("P2 1 1 15\n5\n"), 85);
    EXPECT_EQ(value("P3 1 1 4095\n4095 0 0\n"), 65535);
    EXPECT_EQ(value("P7\nWIDTH 1\nHEIGHT 1\nDEPTH 3\nMAXVAL 4095\nTUPLTYPE RGB\nENDHDR\n\x0F\xFF\1\1\1\1"), 65535);

    ffmpeg("-f lavfi -i color=white:s=16x16,format=gray12 -frames:v 1 -c:v jpeg2000 -pred dwt53 twelve.jp2");
    EXPECT_GT(cv::mean(read("twelve.jp2").image)[0], 65000);
}

TEST_F(PictureFile, OfCameraRawIsRefusedAsSuch) {
    const auto grey = [](int subfile_type, int photometric) {
        return tiff({{254, subfile_type}, {256, 2}, {257, 1}, {258, 8}, {262, photometric}, {273, 8}, {279, 2}},
                    "\1\2");
    };
    const std::pair<const char*, std::string> files[] = {{"preview_first.tif", grey(1, 1)},
                                                         {"mosaic.tif", grey(0, 32803)},
                                                         {"by_name.NEF", grey(0, 1)},
                                                         {"fuji.jpg", "FUJIFILMCCD-RAW " + std::string(200, '\0')},
                                                         {"canon.cr3",
                                                          "\0\0\0\x10"
                                                          "ftypcrx \0\0\0\1"s}};
    for (const auto& [name, content] : files) {
        EXPECT_TRUE(is_picture_file(folder.write(name, content))) << name;
        EXPECT_THAT([&] { read(name); }, fails_with(name + ": is camera raw"s));
    }
}

TEST_F(PictureFile, InAFolderIsWrittenInAFormatThatCanHoldTheLabel) {
    const auto outputs = plan_outputs({{.name = "a.bmp", .path = folder / "a.bmp"}}, folder / "out", {});
    EXPECT_EQ(outputs.at(0).path.filename(), "a.png");
}

class HeifFile : public PictureFile {
protected:
    /// Saves `stored`, a grey ramp of this many bits, with an orientation in both the container and EXIF.
    void save(const std::string& name, heif_compression_format codec, int bits, int orientation) {
        heif_context* context = heif_context_alloc();
        heif_encoder* encoder = nullptr;
        ASSERT_EQ(heif_context_get_encoder_for_format(context, codec, &encoder).code, heif_error_Ok);
        heif_encoder_set_lossless(encoder, 1);
        heif_image* image = nullptr;
        heif_image_create(stored.cols, stored.rows, heif_colorspace_monochrome, heif_chroma_monochrome, &image);
        heif_image_add_plane(image, heif_channel_Y, stored.cols, stored.rows, bits);
        int stride = 0;
        uchar* data = heif_image_get_plane(image, heif_channel_Y, &stride);
        const cv::Mat plane(stored.size(), bits > 8 ? CV_16U : CV_8U, data, stride);
        stored.convertTo(plane, plane.depth(), ((1 << bits) - 1) / 255.0);

        heif_encoding_options* options = heif_encoding_options_alloc();
        options->image_orientation = static_cast<heif_orientation>(orientation);
        heif_image_handle* handle = nullptr;
        ASSERT_EQ(heif_context_encode_image(context, image, encoder, options, &handle).code, heif_error_Ok);
        const std::string exif = tiff({{274, orientation}}), xmp = test::xmp("<dc:source>phone</dc:source>");
        heif_context_add_exif_metadata(context, handle, exif.data(), static_cast<int>(exif.size()));
        heif_context_add_XMP_metadata(context, handle, xmp.data(), static_cast<int>(xmp.size()));
        heif_context_write_to_file(context, (folder / name).c_str());
        heif_image_handle_release(handle);
        heif_encoding_options_free(options);
        heif_image_release(image);
        heif_encoder_release(encoder);
        heif_context_free(context);
    }

    cv::Mat stored = noise({96, 64}, CV_8U);
};

TEST_F(HeifFile, StandsUprightWithItsMetadata) {
    for (const auto& [codec, code] : {std::pair(heif_compression_HEVC, 6), {heif_compression_AV1, 7}}) {
        save("no_extension", codec, 8, code);
        EXPECT_TRUE(is_picture_file(folder / "no_extension"));
        const Picture back = through("out.png", read("no_extension"));
        EXPECT_LE(difference(back.image, Orientation::from_exif(code).apply(stored)), 1) << codec;
        EXPECT_THAT(back.metadata.xmp, HasSubstr("phone"));
        EXPECT_THAT(back.metadata.exif, testing::Not(IsEmpty()));
    }
    folder.write("short.heic", bytes("no_extension").substr(0, 2000));
    EXPECT_THAT([&] { read("short.heic"); }, fails_with("short.heic: is HEIC or AVIF that cannot be decoded"));
}

TEST_F(HeifFile, OfTenBitsSpansSixteen) {
    save("deep.avif", heif_compression_AV1, 10, 1);
    EXPECT_LE(difference(read("deep.avif").image, imaging::converted(stored, CV_16U)), 64);
}

TEST_F(HeifFile, KeepsItsColoursAndItsWideGamutTags) {
    ffmpeg(
        "-f lavfi -i color=0xFF8000:s=16x16,format=rgb24,setparams=color_primaries=smpte432:color_trc=iec61966-2-1 "
        "-frames:v 1 -c:v libaom-av1 p3.avif");
    const Picture back = through("out.png", read("p3.avif"));
    EXPECT_LE(cv::norm(back.image.at<cv::Vec3b>(0, 0), cv::Vec3b(255, 128, 0), cv::NORM_INF), 3);
    EXPECT_EQ(probe("out.png", "frame=color_primaries,color_transfer"), "smpte432,iec61966-2-1");
}

class FitsFile : public PictureFile {
protected:
    /// Saves pictures of one column, bottom row first.
    void save(const std::string& name, int type, std::vector<float> values, long planes = 1, int units = 1) {
        fitsfile* fits = nullptr;
        int status = 0;
        long sides[] = {1, std::ssize(values) / planes, planes};
        std::filesystem::create_directories((folder / name).parent_path());
        fits_create_diskfile(&fits, (folder / name).c_str(), &status);
        for (int unit = 0; unit < units; ++unit) {
            fits_create_img(fits, type, planes > 1 ? 3 : 2, sides, &status);
            fits_write_img(fits, TFLOAT, 1, std::ssize(values), values.data(), &status);
        }
        fits_close_file(fits, &status);
        ASSERT_EQ(status, 0);
    }

    std::vector<int> column(const std::string& name) { return read(name).image.reshape(1, 1); }
};

TEST_F(FitsFile, KeepsItsCountsAndStandsUpright) {
    save("counts.fits", USHORT_IMG, {100, 40000});
    save("bytes.fits", BYTE_IMG, {1, 2, 3, 4, 5, 6}, 3);
    save("shares.fits", FLOAT_IMG, {0.2F, 1, NAN});
    save("signed.fits", SHORT_IMG, {-10, 500});
    EXPECT_THAT(column("counts.fits"), testing::ElementsAre(40000, 100));
    EXPECT_THAT(column("bytes.fits"), testing::ElementsAre(2, 4, 6, 1, 3, 5));
    EXPECT_THAT(column("shares.fits"), testing::ElementsAre(0, 65535, 13107));
    EXPECT_THAT(column("signed.fits"), testing::ElementsAre(510, 0));
    EXPECT_THAT(warnings, IsEmpty());

    save("cube.fits", BYTE_IMG, {1, 2, 3, 4}, 2);
    EXPECT_THAT(column("cube.fits"), testing::ElementsAre(2, 1));
    EXPECT_THAT(warnings, warned("first page"));
    folder.write("short.fits", bytes("counts.fits").substr(0, 2882));
    EXPECT_THAT([&] { read("short.fits"); }, fails_with("short.fits: is FITS that is cut short"));
}

TEST_F(FitsFile, IsAFrameOfASequenceOrAWholeClip) {
    for (const char* name : {"run/1.fits", "run/2.FIT"}) save(name, USHORT_IMG, {1, 2});
    save("run/clip.fits", USHORT_IMG, {1, 2}, 1, 3);
    const auto inputs = list_inputs({folder / "run"}, true, warn);
    ASSERT_EQ(inputs.size(), 2);
    EXPECT_TRUE(inputs[0].is_video());
    EXPECT_EQ(inputs[1].pictures.size(), 2);
}

}  // namespace
}  // namespace unshimmer::media
