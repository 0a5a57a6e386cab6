#include "nodes/imaging/warp.hpp"
#include "nodes/media/picture.hpp"
#include "tests/nodes/imaging/portrait.hpp"
#include "tests/nodes/media/support.hpp"
#include "tests/support/program.hpp"

namespace unshimmer {
namespace {

using test::run_program;
using testing::ContainsRegex;
using testing::HasSubstr;

class EvaluatePictures : public test::MediaTest {
protected:
    EvaluatePictures() { setenv("UNSHIMMER_MODELS", folder.path().c_str(), 1); }  // none has been fetched
    ~EvaluatePictures() override { unsetenv("UNSHIMMER_MODELS"); }

    void save(const std::string& name, const cv::Mat& image) const {
        media::save_picture(folder / name, image, files::Existing::refuse);
    }

    const cv::Mat face = test::portrait_crop(128);
};

TEST_F(EvaluatePictures, ScoresEachPairAndNamesThoseThatDoNotFit) {
    for (const char* name : {"truth/blurred.png", "truth/same.png", "truth/small.png", "in/same.png", "in/alone.png"}) {
        save(name, face);
    }
    save("in/blurred.tif", imaging::blurred(face, 12));
    save("in/small.png", imaging::resample(face, {64, 64}));
    const auto outcome = run_program(
        {"evaluate", folder / "in", "--reference", folder / "truth", "--scores", folder / "each.csv", "--json"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("\"pictures\": 2"));
    for (const char* message : {"alone.png: has no reference", "is 64x64; expected 128x128", "model fetch vgg16"}) {
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
    // No detector would find the blurred face, and it has a score all the same.
    EXPECT_THAT(test::read_file(folder / "each.csv"),
                ContainsRegex("^file,frame,identity,psnr,ssim\nblurred.tif,0,-?0\\.[0-8][0-9]*,1[0-9.]+,0[0-9.]+\n"
                              "same.png,0,1.000000,100.000000,1.000000\n$"));
}

TEST_F(EvaluatePictures, WithNoReferenceSaysHowToGetNiqe) {
    save("a.png", face);
    const auto outcome = run_program({"evaluate", folder / "a.png"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("`unshimmer model fetch niqe`"));
    EXPECT_THAT(run_program({"evaluate", folder / "a.png", "--metrics", "psnr"}).err, HasSubstr("needs --reference"));
}

}  // namespace
}  // namespace unshimmer
