// The faces that other tools get wrong, through the whole program with its default settings.

#include <opencv2/imgproc.hpp>

#include "lib/files/csv.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/media/picture/picture.hpp"
#include "tests/cli/faces_support.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::test {
namespace {

using namespace imaging;
using testing::HasSubstr;

class AwkwardFaces : public FacesCommand {
protected:
    /// From the eyes to the mouth, in the usual head.
    const cv::Rect face = {in_head(portrait_landmarks()[0]) - cv::Point(6, 6),
                           in_head(portrait_landmarks()[4]) + cv::Point(6, 6)};

    void expect_sharper_in_the_same_tone(const cv::Mat& before, const cv::Mat& after) const {
        EXPECT_GT(sharpness(after(face)), 1.5 * sharpness(before(face)));
        const cv::Scalar tone = cv::mean(before(face));
        EXPECT_LT(cv::norm(cv::mean(after(face)) - tone), 0.02 * cv::norm(tone));
    }

    /// The x of each track's box in each of its frames.
    std::map<std::string, std::vector<double>> tracks_in(const std::vector<cv::Mat>& frames) const {
        run({"restore", save_clip("in.y4m", frames), "-o", folder / "out.y4m", "--method", "none", "--export",
             folder / "export"});
        std::map<std::string, std::vector<double>> tracks;
        for (const auto& row : files::read_csv(folder / "export/in.y4m-tracks.csv")) {
            if (row.line > 1) tracks[row.fields.at(2)].push_back(std::stod(row.fields.at(6)));
        }
        return tracks;
    }
};

TEST_F(AwkwardFaces, GreySavedAsRgbGainsNoColour) {
    const cv::Mat grey = converted(converted(head(), CV_8UC1), CV_8UC3), result = restored(grey);
    expect_sharper_in_the_same_tone(grey, result);
    EXPECT_EQ(changed_pixels(result, converted(converted(result, CV_8UC1), CV_8UC3)), 0);
}

TEST_F(AwkwardFaces, TwelveBitsInSixteenAreFoundAndKeepTheirDepth) {
    const cv::Mat dark = converted(head(), CV_16UC3) / 16, result = restored(dark);
    ASSERT_EQ(result.type(), CV_16UC3);
    expect_sharper_in_the_same_tone(dark, result);
    EXPECT_EQ(changed_pixels(result.rowRange(150, 160), dark.rowRange(150, 160)), 0);
}

TEST_F(AwkwardFaces, NonSquarePixelsAreSquaredInTheCrop) {
    const std::string clip = save_clip("in.y4m", {resample(head(256, 0), {128, 256})}, "2:1");
    run({"restore", clip, "-o", folder / "out.y4m", "--method", "none", "--faces", folder / "faces"});
    const cv::Mat crop = media::load_rgb(folder / "faces/in.y4m-track1-raw.png");
    // Landmarks that are a pixel out give 0.06, and a crop that is not squared 0.27.
    EXPECT_LT(rms(resample(luma(crop), {32, 32}), resample(luma(portrait_crop(128)), {32, 32})), 0.1);
    EXPECT_THAT(read_file(folder / "out.y4m").substr(0, 60), HasSubstr("A2:1"));
}

TEST_F(AwkwardFaces, ATinyFaceInALargeFrameIsFoundAndATinierOneIsLeftWithTheReason) {
    const cv::Rect tiny(900, 500, 64, 64), tinier(100, 100, 36, 36);
    const cv::Mat picture = scene({1280, 720}, {{head(64, 0.5), tiny.tl()}, {head(36, 0), tinier.tl()}});
    const cv::Mat result = restored(picture);
    EXPECT_GT(changed_pixels(result(tiny), picture(tiny)), 0);
    EXPECT_EQ(changed_pixels(result, picture), changed_pixels(result(tiny), picture(tiny)));
    EXPECT_THAT(outcome.err, HasSubstr("px between its eyes"));
}

TEST_F(AwkwardFaces, AHugeTightlyCroppedFaceIsFoundAndNotSoftened) {
    const cv::Mat tight = head(1400, 0)(cv::Rect(430, 370, 560, 620));
    EXPECT_GE(sharpness(restored(tight)), sharpness(tight));
    EXPECT_EQ(count("faces"), 1);
}

TEST_F(AwkwardFaces, NoFillShowsWhereAFaceMeetsTheBorder) {
    const cv::Mat cut = head().colRange(face.x - 4, 160), result = restored(cut);
    EXPECT_GT(sharpness(result.colRange(0, 20)), 1.3 * sharpness(cut.colRange(0, 20)));
    EXPECT_LT(cv::norm(cv::mean(result.col(0)) - cv::mean(cut.col(0))), 4);
}

TEST_F(AwkwardFaces, APictureWithNoFaceIsUntouchedAndNeverAMatch) {
    const cv::Mat suit = portrait()(cv::Rect(0, 256, 256, 256));
    EXPECT_EQ(changed_pixels(restored(suit), suit), 0);
    EXPECT_THAT(run({"restore", folder / "in.png", "--faces", folder / "stills"}).err,
                testing::HasSubstr("no face was found"));
    const std::string reference = source_file("share/demo/portrait.png");
    EXPECT_THAT(run({"verify", folder / "in.png", reference, "--threshold=-1"}).out,
                testing::StartsWith("inconclusive"));
}

TEST_F(AwkwardFaces, AFlatBackgroundShowsNoSquareAndNoChangeOfTone) {
    cv::Mat background(160, 160, CV_8UC1, 255), picture = head(160, 0);
    cv::ellipse(background, (face.tl() + face.br()) / 2, {28, 40}, 0, 0, 360, 0, cv::FILLED);
    picture = converted(blurred(to_float(picture.setTo(cv::Scalar::all(200), background)), 1.6), CV_8UC3);
    const cv::Mat result = restored(picture);
    expect_sharper_in_the_same_tone(picture, result);
    cv::erode(background, background, cv::Mat(), {-1, -1}, 7);
    EXPECT_LE(cv::norm(result, picture, cv::NORM_INF, background), 3);
    EXPECT_EQ(changed_pixels(result.colRange(0, 25), picture.colRange(0, 25)), 0);
}

TEST_F(AwkwardFaces, AFrozenClipComesOutFrozen) {
    const cv::Mat frame = scene({448, 256}, {{head(), {100, 40}}});
    run({"restore", save_clip("in.y4m", std::vector(7, frame)), "-o", folder / "out.y4m"});
    const std::vector<cv::Mat> frames = load_clip("out.y4m", frame.size());
    ASSERT_EQ(frames.size(), 7);
    EXPECT_GT(changed_pixels(frames[0], converted(frame, CV_8UC1)), 1000);
    for (const cv::Mat& other : frames) EXPECT_EQ(changed_pixels(other, frames[0]), 0);
}

TEST_F(AwkwardFaces, ADarkFaceIsNotLightened) {
    cv::Mat dark;
    cv::multiply(head(), cv::Scalar(0.35, 0.27, 0.22), dark);
    expect_sharper_in_the_same_tone(dark, restored(dark));
}

TEST_F(AwkwardFaces, NoMouthIsPaintedOnAMask) {
    const cv::Point mouth = in_head((portrait_landmarks()[3] + portrait_landmarks()[4]) / 2);
    cv::Mat masked = head(160, 0);
    cv::ellipse(masked, mouth, {26, 15}, 0, 0, 360, {140, 190, 220}, cv::FILLED);
    masked = converted(blurred(to_float(masked), 1.6), CV_8UC3);
    const cv::Rect lips(mouth - cv::Point(14, 6), cv::Size(28, 12));
    EXPECT_LT(rms(restored(masked)(lips), masked(lips)), 6);
    EXPECT_EQ(count("faces"), 1);
}

TEST_F(AwkwardFaces, PeopleWhoCrossNeverExchangeTracks) {
    const cv::Mat one = head(128, 0.8).colRange(32, 96);
    std::vector<cv::Mat> frames;
    for (int x = 0; x <= 160; x += 8) frames.push_back(scene({224, 128}, {{one, {x, 0}}, {one * 0.7, {160 - x, 0}}}));
    const auto tracks = tracks_in(frames);
    EXPECT_GE(tracks.size(), 3);
    for (const auto& [track, xs] : tracks) {
        EXPECT_TRUE(std::ranges::is_sorted(xs) || std::ranges::is_sorted(xs, std::greater())) << track;
    }
}

TEST_F(AwkwardFaces, ACutEndsATrackEvenIfAFaceStaysInPlace) {
    std::vector frames(6, scene({256, 160}, {{head(), {0, 0}}}));
    const cv::Mat after_the_cut = frames[0].clone();
    after_the_cut.colRange(140, 256) = cv::Scalar::all(0);
    frames.insert(frames.end(), 6, after_the_cut);
    EXPECT_THAT(tracks_in(frames),
                testing::ElementsAre(testing::Pair("1", testing::SizeIs(6)), testing::Pair("2", testing::SizeIs(6))));
}

TEST_F(AwkwardFaces, AFaceThatARestorerFailsOnIsReportedAndLeftAsItWas) {
    const std::string method = folder.write("method.json", R"({
        "version": 1, "params": {"video": true, "stills": false}, "inputs": ["faces"],
        "outputs": {"faces": "sharp", "stills": "sharp"},
        "nodes": {"frail": {"type": "fail-on-the-left", "inputs": {"faces": "faces"}},
                  "sharp": {"type": "gan-invert", "inputs": {"faces": "frail"}}}})");
    const cv::Mat picture = scene({320, 160}, {{head(), {0, 0}}, {head(), {160, 0}}});
    const cv::Mat result = restored(
        picture, {"--method", method, "--plugins", built_file("test-plugins/frail"), "--faces", folder / "faces"});
    EXPECT_EQ(changed_pixels(result.colRange(0, 160), picture.colRange(0, 160)), 0);
    expect_sharper_in_the_same_tone(head(), result.colRange(160, 320));
    EXPECT_EQ(count("failed_faces"), 1);
    EXPECT_THAT(outcome.err, HasSubstr("a face failed: it is on the left"));
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder / "faces")), 3);
}

}  // namespace
}  // namespace unshimmer::test
