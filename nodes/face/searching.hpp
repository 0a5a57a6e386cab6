#pragma once

#include <optional>

#include "kit/networks.hpp"
#include "lib/face/scan.hpp"
#include "lib/face/selection.hpp"

namespace unshimmer::face {

/// The parameters that `detect` and `follow` share.
class Searching {
public:
    Detector load_detector(Call& call) const {
        const network::Backend backend = network::backend_for(call, *precision_);
        Detector detector(load_scan(model_, backend));
        network::note_model(call, model_, backend);
        return detector;
    }

    std::optional<cv::Rect> region() const { return parse_rectangle("roi", roi_); }

private:
    Param<std::string> model_{"model", default_detector, detector_help};
    network::Precision precision_;
    Param<std::optional<std::string>> roi_{"roi", std::nullopt, "X,Y,WIDTH,HEIGHT of the only region to search"};
};

}  // namespace unshimmer::face
