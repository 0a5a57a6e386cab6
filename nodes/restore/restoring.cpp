#include "nodes/restore/restoring.hpp"

#include <algorithm>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "nodes/imaging/network_view.hpp"

namespace unshimmer::restore {

Face Restoring::apply(const Face& face, cv::Size network_size, const Restorer& restorer) const {
    const cv::Mat crop = face.image("crop");
    if (crop.type() != CV_32FC3) throw std::invalid_argument("`crop` must be RGB in floats, as `align` makes it");
    const imaging::NetworkView view(crop, network_size);
    auto [mean, spread, ensemble] = restorer(view.input());
    if (!cv::checkRange(mean)) throw std::runtime_error("the network's output is not finite; try --precision fp32");

    const auto at_crop = [&](const cv::Mat& output) {
        return plain_ ? view.plain(output) : view.merged(output, sharp_px_);
    };
    const cv::Mat restored = at_crop(mean);
    if (restored.data == crop.data) return face;

    if (!spread.empty()) cv::resize(spread / view.gain(), spread, crop.size());
    if (branches_) std::ranges::transform(ensemble, ensemble.begin(), at_crop);
    return face.with({{"crop", restored},
                      {"generated", true},
                      {"spread", spread},
                      {"branches", branches_ ? Value(ensemble) : Value()}});
}

}  // namespace unshimmer::restore
