// `align`, `paste` and `write-faces`.

#include <gmock/gmock.h>

#include <opencv2/imgcodecs.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/nodes/face/nodes.hpp"

namespace unshimmer::test {
namespace {

using namespace imaging;
using testing::HasSubstr;

Frame frame_of(const cv::Mat& image) { return Value::record({{"image", image}}); }

Face found() { return Value::record({{"landmarks", portrait_landmarks()}, {"track", 3}, {"frame", 0}}); }

Face aligned(plugins::Harness& align, const Face& face, const cv::Mat& image = portrait()) {
    return align.process({{"frame", frame_of(image)}, {"faces", Value::list({face})}})["faces"].at(0);
}

/// The portrait's face, as a restorer that brightens it by 0.1 would leave it.
Face restored(const cv::Mat& image = portrait()) {
    auto align = face_node("align");
    const Face face = aligned(align, found(), image);
    return face.with("crop", cv::Mat(face.image("crop") + cv::Scalar::all(0.1)));
}

cv::Mat pasted(plugins::Harness&& paste, const Face& face) {
    return paste.process({{"frame", frame_of(portrait())}, {"faces", Value::list({face})}})["frame"].image();
}

void save(plugins::Harness& write, const Face& face) {
    write.run_clip({Value::record({{"faces", Value::list({face})}})}, Value::record({{"name", "day 1/a.mp4"}}));
}

std::vector<std::string> names_in(const std::filesystem::path& folder) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) names.push_back(entry.path().filename());
    return names;
}

TEST(AlignNode, CutsAFaceOnTheTemplateAndCountsIt) {
    auto align = face_node("align");
    const Face face = aligned(align, found());
    EXPECT_LT(rms(face.image("crop"), portrait_crop(256)), 0.01);
    EXPECT_NEAR(face.get<double>("eye_distance"), eye_distance(portrait_landmarks()), 1e-3);
    EXPECT_FALSE(face.get<bool>("generated"));
    EXPECT_EQ(align.count("faces"), 1);
}

TEST(AlignNode, LeavesATinyFaceAloneAndSaysWhy) {
    auto align = face_node("align", {{"min_eye_distance", 100}});
    const Face face = aligned(align, found());
    EXPECT_EQ(face.get<std::string>("status"), "too-small");
    EXPECT_THAT(face.get<std::string>("reason"), HasSubstr("100 are needed"));
    EXPECT_FALSE(face.has("crop"));
    EXPECT_THAT(align.warnings(), testing::ElementsAre(HasSubstr("min_eye_distance")));
    EXPECT_EQ(align.count("faces"), 0);
}

TEST(AlignNode, AWholeFrameIsItsOwnCrop) {
    auto align = face_node("align");
    const cv::Mat image = portrait().rowRange(0, 99);
    EXPECT_EQ(
        rms(aligned(align, found().with({{"whole", true}, {"box", cv::Rect(0, 0, 512, 99)}}), image).image("crop"),
            to_float(image)),
        0);
}

TEST(PasteNode, BlendAndOpacityMultiply) {
    const cv::Point nose = portrait_landmarks()[2];
    const cv::Mat image = pasted(face_node("paste", {{"blend", 0.5}}), restored().with("opacity", 0.5));
    EXPECT_NEAR(image.at<cv::Vec3b>(nose)[2] - portrait().at<cv::Vec3b>(nose)[2], 25.5 / 4, 1);
}

TEST(PasteNode, ScaleEnlargesTheFrameAndPutsTheFaceInItsPlace) {
    const cv::Mat image = pasted(face_node("paste", {{"scale", 2}}), restored());
    const cv::Mat plain = pasted(face_node("paste", {{"scale", 2}}), restored().with("opacity", 0));
    ASSERT_EQ(image.size(), cv::Size(1024, 1024));
    const cv::Rect face(cv::Point(2 * portrait_landmarks()[0]), cv::Point(2 * portrait_landmarks()[4]));
    EXPECT_LT(rms(to_float(image(face)), clamped(to_float(plain(face)) + cv::Scalar::all(0.1))), 0.01);
}

TEST(PasteNode, AResizedCropLandsInItsPlaceWhetherOrNotItsTransformFollowed) {
    const Face face = restored();
    const cv::Mat expected = pasted(face_node("paste"), face);
    for (const cv::Size size : {cv::Size(224, 224), cv::Size(512, 512)}) {
        const Face resized = face.with("crop", resample(face.image("crop"), size));
        const cv::Matx23d followed = compose(resizing({256, 256}, size), face.get<cv::Matx23d>("transform"));
        const cv::Mat image = pasted(face_node("paste"), resized);
        EXPECT_LT(rms(to_float(image), to_float(expected)), 0.005);
        EXPECT_EQ(rms(image, pasted(face_node("paste"), resized.with("transform", followed))), 0);
    }
}

TEST(PasteNode, RefusesACropThatIsNotRgbFloatsFromZeroToOne) {
    const Face face = restored();
    const cv::Mat crop = face.image("crop");
    for (const cv::Mat& wrong : {converted(crop, CV_8UC3), luma(crop), cv::Mat(crop * 255), cv::Mat(crop * NAN)}) {
        EXPECT_THAT([&] { pasted(face_node("paste"), face.with("crop", wrong)); },
                    testing::ThrowsMessage<std::exception>(HasSubstr("an earlier node gave a `crop`")));
    }
}

TEST(PasteNode, AFailedFaceIsCountedAndNotShown) {
    auto paste = face_node("paste");
    const Value faces = Value::list({restored().with("status", "failed")});
    EXPECT_EQ(rms(paste.process({{"frame", frame_of(portrait())}, {"faces", faces}})["frame"].image(), portrait()), 0);
    EXPECT_EQ(paste.count("failed_faces"), 1);
}

TEST(PasteNode, MarksAFrameOnlyIfGeneratedPixelsAreShownInIt) {
    const auto is_marked = [](const Face& face) {
        const Value out = face_node("paste").process({{"frame", frame_of(portrait())}, {"faces", Value::list({face})}});
        return out["frame"].get_or("generated", false);
    };
    EXPECT_TRUE(is_marked(restored().with("generated", true)));
    EXPECT_FALSE(is_marked(restored().with({{"generated", true}, {"opacity", 0}})));
    EXPECT_FALSE(is_marked(restored()));
}

TEST(PasteNode, RefusesToEnlargeAFramePastTheLimit) {
    const Frame large = frame_of(cv::Mat::zeros(2000, 2000, CV_8UC1));
    EXPECT_THAT([&] { face_node("paste", {{"scale", 8}}).process({{"frame", large}}); },
                testing::ThrowsMessage<std::exception>(HasSubstr("16000x16000")));
}

TEST(PasteNode, AFrameWithNoFacesStillComesOut) {
    EXPECT_EQ(rms(face_node("paste").process({{"frame", frame_of(portrait())}})["frame"].image(), portrait()), 0);
}

TEST(WriteFacesNode, LabelsGeneratedPixelsByNameAndInTheFile) {
    const TemporaryFolder folder;
    auto write = face_node("write-faces", {{"path", folder.path().string()}, {"branches", true}});
    const Face face = restored();
    save(write, face.with({{"generated", true},
                           {"spread", cv::Mat(8, 8, CV_32FC1, 8 / 255.0)},
                           {"branches", Value::list({face["crop"]})}}));
    EXPECT_THAT(names_in(folder / "day 1"),
                testing::UnorderedElementsAre("a.mp4-track3-generated.png", "a.mp4-track3-raw.png",
                                              "a.mp4-track3-uncertainty.png", "a.mp4-track3-generated-branch1.png"));
    const auto file = [&](const std::string& what) { return folder / ("day 1/a.mp4-track3-" + what + ".png"); };
    EXPECT_THAT(read_file(file("generated")), HasSubstr("TrainedAlgorithmicMedia"));
    EXPECT_THAT(read_file(file("raw")), testing::Not(HasSubstr("TrainedAlgorithmicMedia")));
    EXPECT_EQ(cv::imread(file("uncertainty"), cv::IMREAD_UNCHANGED).at<uchar>(0), 64);
    EXPECT_LT(rms(to_float(cv::imread(file("raw"), cv::IMREAD_COLOR_RGB)), face.image("raw")), 0.002);
}

TEST(WriteFacesNode, KeepsSixteenBits) {
    const TemporaryFolder folder;
    auto write = face_node("write-faces", {{"path", folder.path().string()}});
    save(write, restored(converted(portrait(), CV_16UC3)));
    EXPECT_EQ(cv::imread(folder / "day 1/a.mp4-track3-restored.png", cv::IMREAD_UNCHANGED).depth(), CV_16U);
}

TEST(WriteFacesNode, ResumingLeavesFinishedFilesAloneAndMakesTheRest) {
    const TemporaryFolder folder;
    const auto finished = folder.write("day 1/a.mp4-track3-raw.png", "earlier");
    auto write = face_node("write-faces", {{"path", folder.path().string()}, {"resume", true}});
    save(write, restored());
    EXPECT_EQ(read_file(finished), "earlier");
    EXPECT_TRUE(exists(folder / "day 1/a.mp4-track3-restored.png"));
}

TEST(WriteFacesNode, RefusesToStartOverAnEarlierRunsFaces) {
    const TemporaryFolder folder;
    folder.write("a.mp4-track7-raw.png", "earlier");
    const auto plan = [&](const char* clip, bool overwrite) {
        face_node("write-faces", {{"path", folder.path().string()}, {"overwrite", overwrite}})
            .plan({Value::record({{"name", clip}})});
    };
    EXPECT_THAT([&] { plan("a.mp4", false); }, testing::ThrowsMessage<std::exception>(HasSubstr("a.mp4-track7-raw")));
    EXPECT_NO_THROW(plan("a.mp4", true));
    EXPECT_NO_THROW(plan("b.mp4", false));
}

}  // namespace
}  // namespace unshimmer::test
