#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/media/picture/picture.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace unshimmer {

/// Runs the program in a folder of its own, which has `ada.png`, a face, and `wall.png`.
class Recognition : public testing::Test {
protected:
    Recognition() {
        std::filesystem::current_path(folder.path());
        save("ada.png", face);
        save("wall.png", cv::Mat(face.size(), face.type(), cv::Scalar::all(128)));
    }
    ~Recognition() override { std::filesystem::current_path(before); }

    void save(const std::string& name, const cv::Mat& rgb) const {
        media::save_picture(folder / name, rgb, files::Existing::replace);
    }

    static test::Outcome run(const std::string& line) {
        std::istringstream words(line);
        return test::run_program({std::istream_iterator<std::string>(words), {}});
    }

    static nlohmann::json answer(const std::string& line, int status = 0) {
        const test::Outcome outcome = run(line + " --json");
        EXPECT_EQ(outcome.status, status) << outcome.err;
        return nlohmann::json::parse(outcome.out);
    }

    /// What a refused command says.
    static std::string refusal(const std::string& line) {
        const test::Outcome outcome = run(line);
        EXPECT_EQ(outcome.status, 2) << outcome.err;
        EXPECT_EQ(outcome.out, "");
        return outcome.err;
    }

    const std::filesystem::path before = std::filesystem::current_path();
    const test::TemporaryFolder folder;
    const cv::Mat face = imaging::converted(test::portrait_crop(128), CV_8UC3);
};

}  // namespace unshimmer
