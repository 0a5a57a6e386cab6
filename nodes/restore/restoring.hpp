#pragma once

#include <functional>
#include <optional>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "kit/networks.hpp"
#include "lib/restore/ensemble.hpp"

namespace unshimmer::restore {

/// What the restoring nodes share: some parameters, and the way from a face to a network and back.
class Restoring {
public:
    /// Takes a CV_32FC3 picture of the network's size.
    using Restorer = std::function<Estimate(const cv::Mat& degraded)>;

    /// A face with real detail beyond this side was not filmed through turbulence, so our own networks leave it alone.
    static constexpr int unblurred_px = 128;

    explicit Restoring(std::optional<int> sharp_px = std::nullopt) : sharp_px_(sharp_px) {}

    const std::string& precision() const { return precision_; }
    bool gives_branches() const { return branches_; }

    /// The face with the ensemble's mean as its `crop`, and `generated` set. If the ensemble has several members it
    /// also gets their `spread`, a CV_32FC1 picture of the crop's size. A face that is already sharper than the network
    /// can make it comes back as it is, and so does one with no `trust`. Throws if the restorer's result is not finite.
    Face apply(const Face& face, cv::Size network_size, const Restorer& restorer) const;

private:
    std::optional<int> sharp_px_;
    network::Precision precision_;
    Param<bool> plain_{"plain", false, "give the network's bare output, with no detail kept and no colour anchored"};
    Param<bool> enlarge_{"enlarge", false, "enlarge a crop that is smaller than the network's result, and its `raw`"};
    Param<bool> branches_{"branches", false, "also give each branch or sample, as the list `branches`"};
};

}  // namespace unshimmer::restore
