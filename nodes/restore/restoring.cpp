#include "restoring.hpp"

#include <algorithm>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/geometry.hpp"
#include "lib/imaging/network_view.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::restore {

namespace {

/// The face with the fields that go with its crop made to suit one that is `scale` times as large.
Face enlarged(const Face& face, int scale) {
    if (scale == 1) return face;
    const cv::Size size = face.image("crop").size();
    std::vector<Field> fields{{"noise", {}}};
    if (face.has("raw"))
        fields.push_back({"raw", imaging::clamped(imaging::resample(face.image("raw"), size * scale))});
    if (face.has("valid"))
        fields.push_back({"valid", cv::Mat(imaging::resample(face.image("valid"), size * scale) > 127)});
    const cv::Matx23d enlarging = imaging::resizing(size, size * scale);
    if (face.has("transform"))
        fields.push_back({"transform", imaging::compose(enlarging, face.get<cv::Matx23d>("transform"))});
    if (face.has("raw_transform"))
        fields.push_back({"raw_transform", cv::Mat(imaging::compose(enlarging, face.image("raw_transform")))});
    return face.with(fields);
}

}  // namespace

Face Restoring::apply(const Face& face, cv::Size network_size, const Restorer& restorer) const {
    if (face.get_or("trust", 1.0) == 0) return face;
    const cv::Mat crop = imaging::checked_crop(face.image("crop"));
    const imaging::NetworkView view(crop, network_size, plain_ ? std::nullopt : sharp_px_);
    if (view.is_sharp()) return face;
    auto [mean, spread, ensemble] = restorer(view.input());
    if (!cv::checkRange(mean)) throw std::runtime_error("the network's output is not finite; try --precision fp32");

    const int scale = enlarge_ ? std::max(1, std::min(mean.cols / crop.cols, mean.rows / crop.rows)) : 1;
    const auto at_crop = [&](const cv::Mat& output) {
        return plain_ ? view.plain(output, scale) : view.merged(output, scale);
    };
    const cv::Mat restored = at_crop(mean);
    if (restored.data == crop.data) return face;

    if (!spread.empty()) cv::resize(spread / view.gain(), spread, restored.size());
    if (branches_) std::ranges::transform(ensemble, ensemble.begin(), at_crop);
    return enlarged(face, scale)
        .with({{"crop", restored},
               {"generated", true},
               {"spread", spread},
               {"branches", branches_ ? Value(ensemble) : Value()}});
}

}  // namespace unshimmer::restore
