// Scores each frame, alone or against its reference. `scores` is a record of numbers, which `summarise` averages, and
// of `features` and `feature_network` for FID. For `identity`, `faces` and `reference_faces` must list the same faces:
// cut both from the places that were found in the reference, so that no picture is too poor to be scored.

#include <opencv2/core.hpp>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "kit/networks.hpp"
#include "lib/imaging/geometry.hpp"
#include "lib/measure/meter.hpp"

namespace unshimmer::measure {
namespace {

/// The cosine between the two descriptors of the face that is nearest to the centre.
std::optional<double> identity_of(const Value& faces, const Value& reference_faces, cv::Size size) {
    const cv::Point2f centre = imaging::centre_of(imaging::extent_of(size));
    double nearest = std::numeric_limits<double>::infinity();
    std::optional<double> cosine;
    for (std::size_t i = 0; i < std::min(faces.size(), reference_faces.size()); ++i) {
        const Face face = faces.at(i), truth = reference_faces.at(i);
        if (!face.has("embedding") || !truth.has("embedding")) continue;
        const double distance = cv::norm(imaging::centre_of(truth.get<cv::Rect2f>("box")) - centre);
        if (distance >= nearest) continue;
        nearest = distance;
        const cv::Mat a = face["embedding"].image("descriptor"), b = truth["embedding"].image("descriptor");
        cosine = a.dot(b) / (cv::norm(a) * cv::norm(b));
    }
    return cosine;
}

struct Measure {
    static constexpr auto name = "measure";
    static constexpr auto help = "Scores each frame: PSNR, SSIM, LPIPS, NIQE, identity similarity and FID's features.";

    Param<std::string> metrics{"metrics", "auto",
                               "some of psnr,ssim,identity,lpips_vgg,niqe,fid; auto is all whose weights are here"};
    Param<std::string> niqe_luma{"niqe_luma", "grey", one_of("grey", "ycbcr"),
                                 "NIQE's channel: MATLAB's grey, as its authors take, or Y, as BasicSR does"};
    Param<std::optional<std::string>> fid_model{"fid_model", std::nullopt,
                                                "an ONNX feature network for FID, in place of VGG-16"};
    Param<double> fid_mean{"fid_mean", 0.0, {0, 1}, "what that network wants taken from RGB of 0 to 1"};
    Param<double> fid_scale{"fid_scale", 1.0, {1e-3, 1e3}, "what it wants them multiplied by after that"};
    network::Precision precision;
    Input frame{"frame", "frame", needs("image")};
    Input reference{"reference", "frame", needs("image"), Input::optional};
    Input faces{"faces", "faces", needs("embedding"), Input::optional};
    Input reference_faces{"reference_faces", "faces", needs("box", "embedding"), Input::optional};
    Output scores{"scores", "scores"};

    std::optional<Meter> meter;

    void setup(Call& call) {
        const network::Backend backend = network::backend_for(call, *precision);
        meter.emplace(MeterOptions{metrics, *niqe_luma == "grey" ? Luma::grey : Luma::ycbcr, fid_model, fid_mean,
                                   fid_scale, backend});
        for (const std::string& message : meter->left_out()) call.warn(message);
        for (const std::string& model : meter->models()) network::note_model(call, model, backend);
    }

    void process(Call& call) const {
        const cv::Mat picture = call.get(frame).image();
        const auto tracing = network::trace_passes(call);
        Measurement found = (*meter)(picture, call.get(reference).get_or("image", cv::Mat()));
        if (meter->wants("identity") && !call.get(reference_faces).is_nothing()) {
            if (const auto cosine = identity_of(call.get(faces), call.get(reference_faces), picture.size())) {
                found.scores["identity"] = *cosine;
            } else {
                found.omissions.emplace_back("identity needs a usable face in the reference");
            }
        }
        for (const std::string& message : found.omissions) call.warn(message);

        std::vector<Field> fields{{"frame", call.get(frame).get_or("index", call.tick())}};
        for (const auto& [metric, score] : found.scores) fields.push_back({metric, score});
        if (!found.features.empty()) {
            fields.push_back({"features", found.features});
            fields.push_back({"feature_network", fid_model->value_or("vgg16")});
        }
        call.set(scores, Value::record(fields));
    }
};

}  // namespace

UNSHIMMER_NODE(Measure)

}  // namespace unshimmer::measure
