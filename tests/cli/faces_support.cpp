#include "tests/cli/faces_support.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/media/picture/picture.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::test {

using namespace imaging;

namespace {

const cv::Rect head_area(96, 0, 256, 256);
constexpr std::string_view frame_mark = "FRAME\n";

}  // namespace

cv::Mat FacesCommand::head(int side, double blur_px) {
    const cv::Mat sharp = resample(portrait()(head_area), {side, side});
    return blur_px > 0 ? converted(blurred(to_float(sharp), blur_px), CV_8UC3) : sharp.clone();
}

cv::Point FacesCommand::in_head(cv::Point2f point) {
    return (point - cv::Point2f(head_area.tl())) * usual_side / head_area.width;
}

cv::Mat FacesCommand::scene(cv::Size size, const std::vector<std::pair<cv::Mat, cv::Point>>& parts) {
    cv::Mat picture(size, CV_8UC3, cv::Scalar::all(120));
    for (const auto& [part, place] : parts) part.copyTo(picture(cv::Rect(place, part.size())));
    return picture;
}

int FacesCommand::changed_pixels(const cv::Mat& a, const cv::Mat& b) {
    return cv::countNonZero(cv::Mat(a != b).reshape(1));
}

double FacesCommand::sharpness(const cv::Mat& picture) {
    const cv::Mat grey = luma(picture).clone();
    return rms(grey, blurred(grey, 1));
}

Outcome FacesCommand::run(const std::vector<std::string>& words) {
    const Outcome result = run_program(words);
    EXPECT_EQ(result.status, 0) << result.err;
    return result;
}

std::string FacesCommand::save_clip(const std::string& name, const std::vector<cv::Mat>& frames,
                                    const std::string& pixel_aspect) const {
    std::string bytes = fmt::format("YUV4MPEG2 W{} H{} F25:1 Ip A{} Cmono XCOLORRANGE=FULL\n", frames.at(0).cols,
                                    frames.at(0).rows, pixel_aspect);
    for (const cv::Mat& frame : frames) {
        const cv::Mat grey = converted(frame, CV_8UC1).clone();
        bytes.append(frame_mark).append(grey.ptr<char>(), grey.total());
    }
    return folder.write(name, bytes);
}

std::vector<cv::Mat> FacesCommand::load_clip(const std::string& name, cv::Size size) const {
    std::string bytes = read_file(folder / name);
    std::vector<cv::Mat> frames;
    for (std::size_t end = bytes.find('\n') + 1; (end += frame_mark.size() + size.area()) <= bytes.size();) {
        frames.push_back(cv::Mat(size, CV_8UC1, &bytes[end - size.area()]).clone());
    }
    return frames;
}

cv::Mat FacesCommand::restored(const cv::Mat& picture, std::vector<std::string> words) {
    media::save_picture(folder / "in.png", picture, files::Existing::replace);
    words.insert(words.begin(), {"restore", folder / "in.png", "-o", folder / "out.png", "--overwrite", "--json"});
    outcome = run(words);
    return media::read_picture(folder / "out.png", [](const std::string&) {}).image;
}

int FacesCommand::count(const std::string& name) const { return nlohmann::json::parse(outcome.out).at(name); }

}  // namespace unshimmer::test
