#pragma once

#include <optional>
#include <unshimmer/opencv.hpp>

#include "kit/networks.hpp"
#include "lib/fusion/filter.hpp"

namespace unshimmer::fusion {

/// What the two deconvolving nodes share: their parameters, and the filter that those choose.
class Sharpening {
public:
    explicit Sharpening(const char* usual_filter)
        : filter_("filter", usual_filter,
                  "the sharpening: wiener, for one Wiener filter and no network; or a model that chooses a filter for "
                  "each place, by its name or its safetensors file") {}

    void setup(Call& call) {
        if (*filter_ == "wiener") return;
        const network::Backend backend = network::backend_for(call, *precision_);
        learned_.emplace(network::read_safetensors(network::find_model(*filter_)), backend);
        network::note_model(call, *filter_, learned_->backend());
    }

    /// `record` is a face or a frame, with whatever fields fusing gave it.
    Deconvolved operator()(const cv::Mat& picture, const Value& record, Subject subject,
                           double native_share = 1) const {
        Evidence evidence{native_share, record.get_or("noise", cv::Mat()), record.get_or("shimmer", 0.0), subject,
                          record.get_or("support", cv::Mat())};
        if (evidence.noise.size() != picture.size())
            evidence.noise.release();  // a node in between has resized the crop
        return learned_ ? (*learned_)(picture, evidence, amount_) : deconvolve(picture, evidence, amount_);
    }

private:
    Param<double> amount_{"amount", 1.0, {0, 2}, "how much of the estimated blur to undo"};
    Param<std::string> filter_;
    network::Precision precision_;
    std::optional<LearnedFilter> learned_;
};

}  // namespace unshimmer::fusion
