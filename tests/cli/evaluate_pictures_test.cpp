#include "lib/imaging/warp.hpp"
#include "lib/media/picture/picture.hpp"
#include "tests/cli/outcome.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/files.hpp"

namespace unshimmer {
namespace {

using test::exits_with;
using test::run_program;
using testing::ContainsRegex;
using testing::HasSubstr;

class EvaluatePictures : public testing::Test {
protected:
    void save(const std::string& name, const cv::Mat& image) const {
        media::save_picture(folder / name, image, files::Existing::refuse);
    }

    const test::TemporaryFolder folder;
    const test::ScopedVariable no_models{"UNSHIMMER_MODELS", folder.path()};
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
    EXPECT_THAT(outcome,
                exits_with(1, "alone.png: has no reference", "is 64x64; expected 128x128", "model fetch vgg16"));
    EXPECT_THAT(outcome.out, HasSubstr("\"pictures\": 2"));
    // No detector would find the blurred face, and it has a score all the same.
    EXPECT_THAT(test::read_file(folder / "each.csv"),
                ContainsRegex("^file,frame,identity,psnr,ssim\nblurred.tif,0,-?0\\.[0-8][0-9]*,1[0-9.]+,0[0-9.]+\n"
                              "same.png,0,1.000000,100.000000,1.000000\n$"));
}

TEST_F(EvaluatePictures, WithNoReferenceSaysHowToGetNiqe) {
    save("a.png", face);
    EXPECT_THAT(run_program({"evaluate", folder / "a.png"}), exits_with(2, "`unshimmer model fetch niqe`"));
    EXPECT_THAT(run_program({"evaluate", folder / "a.png", "--metrics", "psnr"}), exits_with(2, "needs --reference"));
}

}  // namespace
}  // namespace unshimmer
