#pragma once

#include <gmock/gmock.h>

#include <opencv2/core/mat.hpp>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace unshimmer::test {

/// Runs the program on pictures and clips that a test makes, in a folder of its own. Pictures are RGB or grey.
class FacesCommand : public testing::Test {
protected:
    static constexpr int usual_side = 160;

    /// The portrait's head, 8-bit and `side` pixels wide, with about side / 6 between its eyes.
    static cv::Mat head(int side = usual_side, double blur_px = 1.6);

    /// A point of the portrait, in the head of the usual size.
    static cv::Point in_head(cv::Point2f point);

    /// A grey picture with these pictures on it, the later ones in front.
    static cv::Mat scene(cv::Size size, const std::vector<std::pair<cv::Mat, cv::Point>>& parts);

    static int changed_pixels(const cv::Mat& a, const cv::Mat& b);

    /// The energy of a picture's finest detail.
    static double sharpness(const cv::Mat& picture);

    /// Expects success.
    static Outcome run(const std::vector<std::string>& words);

    /// Saves frames as a y4m file of grey video.
    std::string save_clip(const std::string& name, const std::vector<cv::Mat>& frames,
                          const std::string& pixel_aspect = "1:1") const;
    std::vector<cv::Mat> load_clip(const std::string& name, cv::Size size) const;

    /// Runs `restore` on a picture, with more words. What the program said is then in `outcome`.
    cv::Mat restored(const cv::Mat& picture, std::vector<std::string> words = {});

    /// A count in that outcome.
    int count(const std::string& name) const;

    TemporaryFolder folder;
    Outcome outcome;
};

}  // namespace unshimmer::test
