#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "lib/media/warn.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::test {

/// The largest difference between two images, which must be of one size and type.
inline double difference(const cv::Mat& a, const cv::Mat& b) { return cv::norm(a, b, cv::NORM_INF); }

inline cv::Mat noise(cv::Size size, int type) {
    cv::Mat image(size, type);
    cv::RNG(type + 1).fill(image, cv::RNG::UNIFORM, 0, CV_MAT_DEPTH(type) == CV_8U ? 256 : 65536);
    return image;
}

/// A folder to work in, with ffmpeg's own programs to make inputs and to judge outputs.
class MediaTest : public testing::Test {
protected:
    void ffmpeg(const std::string& arguments) const { shell(FFMPEG " -nostdin -v error -y " + arguments); }

    /// ffprobe's values for these entries, a line for each stream, packet or frame.
    std::string probe(const std::string& file, const std::string& entries, const std::string& streams = "v") const {
        return shell(FFPROBE " -v error -of csv=p=0 -select_streams " + streams + " -show_entries " + entries + " " +
                     file + " | sed -e 's/,*$//' -e '/^$/d' | head -c -1");
    }

    /// Runs in the folder, and returns what was printed.
    std::string shell(const std::string& command) const {
        const std::string line = "cd '" + folder.path().string() + "' && (" + command + ") >.printed";
        // NOLINTNEXTLINE(bugprone-command-processor): the test's own fixed text
        if (std::system(line.c_str()) != 0) throw std::runtime_error("failed: " + command);
        return read_file(folder / ".printed");
    }

    auto warned(const std::string& text) const { return testing::Contains(testing::HasSubstr(text)); }

    TemporaryFolder folder;
    std::vector<std::string> warnings;
    media::Warn warn = [this](const std::string& text) { warnings.push_back(text); };
};

}  // namespace unshimmer::test
