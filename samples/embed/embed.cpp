// Embeds the engine: pushes frames of its own, prints each face that comes back, and saves the last restored frame.

#include <iostream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <unshimmer/engine.hpp>
#include <unshimmer/opencv.hpp>

using namespace unshimmer;

/// Stands in for a camera that pans across a scene.
static cv::Mat film(const cv::Mat& scene, int frame) {
    cv::Mat view;
    cv::warpAffine(scene, view, cv::Matx23d(1, 0, frame, 0, 1, 0), scene.size(), cv::INTER_NEAREST,
                   cv::BORDER_REPLICATE);
    return view;
}

static void restore(const std::string& input, const std::string& output) {
    const cv::Mat scene = cv::imread(input, cv::IMREAD_COLOR_RGB);
    if (scene.empty()) throw std::runtime_error(input + ": cannot read this picture");

    cv::Mat restored;
    EngineOptions options;
    options.settings = {{"method", "gan"}, {"frames", 5}};
    options.on_result = [&](std::int64_t frame, const Value& outputs) {
        restored = outputs["frame"].image();
        for (const Face& face : outputs["faces"].items()) {
            std::cout << "frame " << frame << ": track " << face.get<int>("track") << " at "
                      << cv::Rect(face.get<cv::Rect2f>("box")) << '\n';
        }
    };

    Engine engine("restore-frames", options);
    for (int frame = 0; frame < 8; ++frame) engine.push(film(scene, frame), frame / 25.0);
    const Value summary = engine.finish();
    std::cout << summary.get<int>("frames") << " frames, " << summary.get_or("faces", 0) << " faces\n";

    cv::Mat bgr;
    cv::cvtColor(restored, bgr, cv::COLOR_RGB2BGR);
    if (!cv::imwrite(output, bgr)) throw std::runtime_error(output + ": cannot write this picture");
}

int main(int argc, char** argv) try {
    if (argc != 3) throw std::runtime_error("usage: embed PICTURE OUTPUT.png");
    cv::setNumThreads(1);  // the engine's threads already use every core
    restore(argv[1], argv[2]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
