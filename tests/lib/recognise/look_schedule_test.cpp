#include "lib/recognise/look_schedule.hpp"

#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "lib/imaging/warp.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::recognise {
namespace {

using testing::ElementsAre;
using testing::Pair;

class Looks : public testing::Test {
protected:
    /// Shows a crop for so many frames. Gives after how many of them each look came, and how many frames it took.
    std::vector<std::pair<int, std::size_t>> show(const cv::Mat& crop, int frames) {
        const std::array noisy{test::with_noise(crop, 0.02, 1), test::with_noise(crop, 0.02, 2), crop};
        std::vector<std::pair<int, std::size_t>> looks;
        for (int frame = 1; frame <= frames; ++frame) {
            if (const std::size_t taken = schedule.add(noisy[frame % noisy.size()])) looks.emplace_back(frame, taken);
        }
        return looks;
    }

    cv::Mat masked() const {
        cv::Mat crop = face.clone();
        crop.rowRange(70, 128) = cv::Scalar::all(0.1);
        return crop;
    }

    const cv::Mat face = test::portrait_crop(128);
    LookSchedule schedule;
};

TEST_F(Looks, ComeEverMoreSeldomWhileNothingChanges) {
    EXPECT_THAT(show(face, 1000), ElementsAre(Pair(8, 8), Pair(24, 24), Pair(72, 32), Pair(216, 32), Pair(648, 32)));
}

TEST_F(Looks, StartAgainWhenAFaceIsUncovered) {
    show(masked(), 800);
    EXPECT_THAT(show(face, 30), ElementsAre(Pair(8, 8), Pair(24, 24)));
}

TEST_F(Looks, StartAgainWhenAFaceComesIntoFocusButNotWhenItLeavesIt) {
    show(imaging::blurred(face, 4), 800);
    EXPECT_THAT(show(face, 100), ElementsAre(Pair(8, 8), Pair(24, 24), Pair(72, 32)));
    EXPECT_THAT(show(imaging::blurred(face, 2), 100), ElementsAre());
}

TEST_F(Looks, PassOverAViewThatWasSeenBefore) {
    show(face, 80);
    show(masked(), 400);
    EXPECT_THAT(show(face, 200), ElementsAre());
}

TEST_F(Looks, TakeFewerFramesOfALargeFace) { EXPECT_THAT(show(test::portrait_crop(512), 24).back(), Pair(24, 8)); }

}  // namespace
}  // namespace unshimmer::recognise
