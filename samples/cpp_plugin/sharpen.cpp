// A plugin with two nodes: one that changes each face, and a sink that sums up the run.

#include <opencv2/imgproc.hpp>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

using namespace unshimmer;

/// What a Gaussian blur takes from a picture.
static cv::Mat detail_of(const cv::Mat& image, double sigma_px) {
    cv::Mat blurred;
    cv::GaussianBlur(image, blurred, {}, sigma_px);
    return image - blurred;
}

/// The engine calls this for many faces at once, so it is const.
struct Sharpen {
    static constexpr auto name = "sharpen";
    static constexpr auto help = "Sharpens each crop with an unsharp mask.";
    Param<double> amount{"amount", 1.0, {0.0, 5.0}, "how much detail to add"};
    Param<double> radius{"radius", 2.0, {0.5, 20.0}, "the size of that detail", "px"};
    EachFace faces{needs("crop")};

    Face process(const Face& face) const {
        const cv::Mat crop = face.image("crop");  // shared with other nodes: never write to it
        const cv::Mat sharp = crop + *amount * detail_of(crop, radius);
        return face.with("crop", sharp);
    }
};

/// A serial node gets one frame at a time, in order, so it may keep totals.
struct MeanDetail {
    static constexpr auto name = "mean-detail";
    static constexpr auto help = "Adds the crops' mean `detail` to the run's summary.";
    static constexpr auto concurrency = Concurrency::serial;
    Input faces{"faces", "faces", needs("crop")};

    double total = 0;
    int count = 0;

    void process(Call& call) {
        for (const Face& face : call.get(faces).items()) {
            if (!face.has("crop")) continue;  // as when it is too small to use
            const cv::Mat detail = detail_of(face.image("crop"), 2.0);
            total += cv::norm(detail, cv::NORM_L1) / static_cast<double>(detail.total() * detail.channels());
            ++count;
        }
    }

    Value finish(Call& call) const {
        if (count > 0) return Value::record({{"detail", total / count}});
        call.warn("there was no face to measure");
        return {};
    }
};

UNSHIMMER_PLUGIN("sample", Sharpen, MeanDetail)
