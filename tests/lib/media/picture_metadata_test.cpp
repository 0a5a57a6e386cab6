#include <exiv2/image.hpp>
#include <future>

#include "lib/media/picture/label.hpp"
#include "lib/media/picture_clip.hpp"
#include "tests/lib/media/picture_fixture.hpp"

namespace unshimmer::media {
namespace {

using namespace std::string_literals;
using test::noise;
using test::tiff;
using test::xmp;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The least that libpng accepts as a profile, filled out with bytes that do not compress.
std::string icc_profile(const std::string& space, int bytes) {
    std::string profile(noise({bytes, 1}, CV_8U).clone().ptr<char>(), bytes);
    profile.replace(0, 132, 132, '\0');
    for (int i = 0; i < 4; ++i) profile[i] = static_cast<char>(bytes >> (24 - 8 * i));
    profile.replace(12, 12, "mntr" + space + "XYZ ").replace(36, 4, "acsp");
    return profile.replace(68, 12, "\0\0\xF6\xD6\0\1\0\0\0\0\xD3\x2D"s);
}

class PictureMetadata : public test::PictureFile {
protected:
    /// Makes in.jpg, with whatever `edit` gives it through Exiv2.
    void make_input(const Metadata& metadata, const std::function<void(Exiv2::Image&)>& edit = {}) {
        folder.write("in.jpg", encode_picture("in.jpg", {pixels, {}, metadata}, {}, warn));
        if (!edit) return;
        const auto image = opened("in.jpg");
        edit(*image);
        image->writeMetadata();
    }

    void add_segment(char marker, const std::string& payload) {
        const std::size_t length = payload.size() + 2;
        const std::string start{'\xFF', marker, static_cast<char>(length >> 8), static_cast<char>(length)};
        folder.write("in.jpg", bytes("in.jpg").insert(2, start + payload));
    }

    /// Writes in.jpg as a restorer would: with generated pixels, and perhaps larger.
    void restore_to(const std::string& name, int scale = 1) {
        Frame frame = *PictureReader({folder / "in.jpg"}, {}, warn, warn).next();
        frame.image = noise(frame.image.size() * scale, CV_8UC3);
        frame.generated = true;
        write_picture(folder / name, files::Existing::replace, {}, frame, warn);
    }

    Exiv2::Image::UniquePtr opened(const std::string& name) const {
        auto image = Exiv2::ImageFactory::open((folder / name).string());
        image->readMetadata();
        return image;
    }

    void expect_label(const std::string& name) {
        EXPECT_THAT(opened(name)->xmpData()["Xmp.iptcExt.DigitalSourceType"].toString(),
                    testing::EndsWith("/compositeWithTrainedAlgorithmicMedia"))
            << name;
        EXPECT_THAT(bytes(name), Not(HasSubstr("digitalCapture"))) << name;
        EXPECT_TRUE(is_labelled(read(name).metadata.xmp)) << name;
    }

    const cv::Mat pixels = noise({24, 16}, CV_8UC3);
    const std::string xmp_start = "http://ns.adobe.com/xap/1.0/\0"s;
};

TEST_F(PictureMetadata, IsCarriedBetweenFormats) {
    for (const int size : {400, 150'000}) {
        const std::string profile = icc_profile("RGB ", size);
        make_input({.xmp = xmp("<dc:source>me</dc:source>"), .icc_profile = profile}, [](Exiv2::Image& image) {
            for (const char* key : {"Exif.Image.XResolution", "Exif.Image.YResolution"})
                image.exifData()[key] = "600/1";
            image.exifData()["Exif.Photo.DateTimeOriginal"] = "2020:01:02 03:04:05";
            image.iptcData()["Iptc.Application2.Caption"] = "gate";
        });
        Picture picture = read("in.jpg");
        for (const char* name : {"a.png", "b.tif", "c.jpg"}) picture = through(name, picture);
        EXPECT_EQ(opened("c.jpg")->iptcData()["Iptc.Application2.Caption"].toString(), "gate");
        EXPECT_THAT(warnings, IsEmpty());

        picture = through("d.webp", picture);
        EXPECT_THAT(std::exchange(warnings, {}), warned("the IPTC data"));
        EXPECT_TRUE(picture.metadata.icc_profile == profile) << size;
        for (const char* name : {"a.png", "b.tif", "c.jpg", "d.webp"}) {
            EXPECT_THAT(probe(name, "frame_side_data=side_data_type,size"),
                        HasSubstr("ICC profile," + std::to_string(size)))
                << name;
        }
        EXPECT_THAT(bytes("a.png"), HasSubstr("iCCPICC profile"));
        EXPECT_EQ(opened("d.webp")->xmpData()["Xmp.dc.source"].toString(), "me");
        Exiv2::ExifData exif = opened("d.webp")->exifData();
        EXPECT_EQ(exif["Exif.Photo.DateTimeOriginal"].toString(), "2020:01:02 03:04:05");
        EXPECT_EQ(exif["Exif.Image.XResolution"].toFloat(), 600);
        EXPECT_EQ(exif["Exif.Image.BitsPerSample"].count(), 0);
    }
}

TEST_F(PictureMetadata, HasTheLabelInPlaceOfACamerasSourceType) {
    const std::string space = "xmlns:e='http://iptc.org/std/Iptc4xmpExt/2008-02-29/' ";
    for (const std::string& own :
         {xmp("<dc:source>me</dc:source>", space + "e:DigitalSourceType='digitalCapture'"),
          xmp("<dc:source>me</dc:source><e:LocationShown><rdf:Bag/></e:LocationShown>", space),
          xmp("<dc:source>me</dc:source><e:DigitalSourceType rdf:resource='digitalCapture'/>", space)}) {
        make_input({.xmp = own});
        for (const char* name : {"a.png", "a.jpg", "a.tif", "a.webp"}) {
            restore_to(name);
            expect_label(name);
            const std::string packet = read(name).metadata.xmp;
            EXPECT_THAT(packet, HasSubstr("<dc:source>me<"));
            EXPECT_EQ(labelled_xmp(packet), packet);
        }
    }
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(PictureMetadata, HasTheLabelWhenItsXmpIsTooLongForJpeg) {
    make_input({});
    add_segment('\xE1',
                xmp_start + xmp("<dc:format>kept</dc:format><dc:source>" + std::string(65'100, 'a') + "</dc:source>"));
    restore_to("a.png");
    EXPECT_THAT(warnings, IsEmpty());
    restore_to("a.jpg");
    expect_label("a.jpg");
    EXPECT_THAT(bytes("a.jpg"), HasSubstr("kept"));
    EXPECT_THAT(warnings, warned("too long for JPEG (dc:source)"));
}

TEST_F(PictureMetadata, HasTheLabelWhenItsXmpIsDamaged) {
    for (const std::string& own :
         {xmp("<dc:source>"), xmp("<undeclared:a>1</undeclared:a>"), xmp("<dc:source>\xFF\1</dc:source>")}) {
        make_input({});
        add_segment('\xE1', xmp_start + own);
        restore_to("a.jpg");
        expect_label("a.jpg");
        EXPECT_THAT(std::exchange(warnings, {}), warned("damaged"));
    }
}

TEST_F(PictureMetadata, HasTheLabelInANetpbmCommentAndRefusesBmp) {
    make_input({});
    restore_to("a.ppm");
    EXPECT_THAT(bytes("a.ppm"), testing::StartsWith("P6\n# Contains generated pixels"));
    EXPECT_TRUE(is_labelled(read("a.ppm").metadata.xmp));
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_THAT([&] { restore_to("a.bmp"); }, test::fails_with("a.bmp: its format cannot hold the label"));
}

TEST_F(PictureMetadata, PointsAtNothingThatIsGone) {
    make_input({.xmp = xmp("<dc:source>me</dc:source>",
                           "xmlns:G='http://ns.google.com/photos/1.0/camera/' G:MicroVideo='1' G:MicroVideoOffset='12' "
                           "xmlns:n='http://ns.adobe.com/xmp/note/' n:HasExtendedXMP='0'"),
                .icc_profile = icc_profile("RGB ", 400)},
               [](Exiv2::Image& image) {
                   image.exifData()["Exif.Image.ImageDescription"] = "ImageJ=1.54\nimages=50";
                   const std::string thumbnail = "\xFF\xD8unrestored\xFF\xD9";
                   Exiv2::ExifThumb(image.exifData())
                       .setJpegThumbnail(reinterpret_cast<const Exiv2::byte*>(thumbnail.data()), thumbnail.size());
               });
    add_segment('\xE2', "MPF\0"s + tiff({{0xB001, 2}}));
    add_segment('\xE1', "http://ns.adobe.com/xmp/extension/\0"s + std::string(99, '0'));
    folder.write("in.jpg", bytes("in.jpg") + "\0\0\0\x0C"s + "ftypmp42");
    read("in.jpg");
    EXPECT_THAT(warnings, IsEmpty());

    for (const char* name : {"a.jpg", "a.png"}) {
        restore_to(name);
        expect_label(name);
        for (const char* gone : {"MicroVideo", "HasExtendedXMP", "unrestored", "ImageJ"})
            EXPECT_THAT(bytes(name), Not(HasSubstr(gone)));
        EXPECT_TRUE(read(name).metadata.icc_profile == icc_profile("RGB ", 400));
        EXPECT_THAT(std::exchange(warnings, {}),
                    AllOf(warned("motion clip"), warned("MPF"), warned("extended XMP"), warned("thumbnail")));
    }
}

TEST_F(PictureMetadata, FollowsPixelsThatAreTurnedAndEnlarged) {
    const std::string regions =
        "<r:Regions rdf:parseType='Resource'><r:AppliedToDimensions d:w='24' d:h='16' d:unit='pixel'/>"
        "<r:RegionList><rdf:Bag><rdf:li rdf:parseType='Resource'><r:Area rdf:parseType='Resource'>"
        "<a:x>0.25</a:x><a:y>0.4</a:y><a:w>0.1</a:w><a:h>0.2</a:h></r:Area></rdf:li></rdf:Bag></r:RegionList>"
        "</r:Regions><w:Rectangle>0.2, 0.3, 0.1, 0.2</w:Rectangle>";
    const std::string spaces =
        "xmlns:r='http://www.metadataworkinggroup.com/schemas/regions/' "
        "xmlns:d='http://ns.adobe.com/xap/1.0/sType/Dimensions#' xmlns:a='http://ns.adobe.com/xmp/sType/Area#' "
        "xmlns:w='http://ns.microsoft.com/photo/1.2/t/Region#'";
    make_input({}, [](Exiv2::Image& image) {
        image.exifData()["Exif.Image.Orientation"] = std::uint16_t{6};
        image.exifData()["Exif.Photo.PixelXDimension"] = std::uint32_t{24};
        image.exifData()["Exif.Photo.SubjectArea"] = "6 6";
    });
    add_segment('\xE1', xmp_start + xmp(regions, spaces));
    restore_to("a.jpg", 2);
    EXPECT_THAT(bytes("a.jpg"), AllOf(HasSubstr(R"(d:w="32" d:h="48")"),
                                      HasSubstr("<a:x>0.600000</a:x><a:y>0.250000</a:y><a:w>0.2</a:w><a:h>0.1</a:h>"),
                                      HasSubstr("0.500000, 0.200000, 0.200000, 0.100000")));
    Exiv2::ExifData exif = opened("a.jpg")->exifData();
    EXPECT_EQ(exif["Exif.Photo.PixelXDimension"].toInt64(), 32);
    EXPECT_EQ(exif["Exif.Photo.SubjectArea"].count(), 0);
    EXPECT_THAT(warnings, testing::ElementsAre(testing::EndsWith(": the subject's position")));
}

TEST_F(PictureMetadata, LosesAProfileThatDoesNotDescribeThePixelsAndSaysSo) {
    for (const std::string& profile : {icc_profile("CMYK", 400), icc_profile("RGB ", 400).substr(0, 300)}) {
        EXPECT_THAT(through("a.jpg", {pixels, {}, {.icc_profile = profile}}).metadata.icc_profile, IsEmpty());
        EXPECT_THAT(std::exchange(warnings, {}), warned("the colour profile"));
    }
}

TEST_F(PictureMetadata, KeepsWideGamutTagsInPngAndSaysWhenTheyAreLost) {
    ffmpeg("-f lavfi -i testsrc=s=32x32,setparams=color_primaries=smpte432:color_trc=iec61966-2-1 -frames:v 1 p3.png");
    through("out.png", read("p3.png"));
    EXPECT_EQ(probe("out.png", "frame=color_primaries,color_transfer"), "smpte432,iec61966-2-1");
    through("out.jpg", read("p3.png"));
    EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("out.jpg: its format cannot keep the colour tags")));
}

TEST_F(PictureMetadata, CostsNeitherPixelsNorLabelWhenItsExifIsDamaged) {
    make_input({});
    const std::string plain = bytes("in.jpg"), whole = tiff({{274, 1}, {34665, 8}, {34675, 9}});
    cv::RNG random(1);
    for (int trial = 0; trial < 200; ++trial) {
        std::string exif = whole.substr(0, random(whole.size()) + 1);
        exif[random(exif.size())] = static_cast<char>(random(256));
        folder.write("in.jpg", plain);
        add_segment('\xE1', "Exif\0\0"s + exif);
        Picture picture = read("in.jpg");
        picture.metadata.xmp = labelled_xmp("");
        EXPECT_TRUE(is_labelled(encode_picture(trial % 2 ? "a.jpg" : "a.tif", picture, {}, warn))) << trial;
    }
    EXPECT_THAT(warnings, warned("damaged"));
}

}  // namespace
}  // namespace unshimmer::media
