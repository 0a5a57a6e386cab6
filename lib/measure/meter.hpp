#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lib/measure/feature_model.hpp"
#include "lib/measure/lpips.hpp"
#include "lib/measure/niqe.hpp"

namespace unshimmer::measure {

struct MeterOptions {
    std::string metrics = "auto";  ///< names between commas, or "auto" for all whose weights are here
    Luma niqe_luma = Luma::grey;
    std::optional<std::string> fid_model;  ///< an ONNX file; without one, FID takes VGG-16's features
    double fid_mean = 0, fid_scale = 1;
    network::Backend backend = network::Backend::opencv;
};

struct Measurement {
    std::map<std::string, double> scores;
    cv::Mat features;                    ///< for FID: a row for the picture, and one for its reference
    std::vector<std::string> omissions;  ///< why a metric that was wanted has no score
};

/// The metrics that were asked for, with their weights. It measures from any number of threads at once.
class Meter {
public:
    /// Throws if a metric is unknown, or is named and lacks its weights.
    explicit Meter(const MeterOptions& options);

    bool wants(const std::string& metric) const { return wanted_.contains(metric); }

    /// The metrics that "auto" had to leave out, each with the way to get its weights.
    const std::vector<std::string>& left_out() const { return left_out_; }

    /// The names or paths of the models that it loaded.
    const std::vector<std::string>& models() const { return models_; }

    /// `reference` may be empty. Throws if it is of another size.
    Measurement operator()(const cv::Mat& picture, const cv::Mat& reference) const;

private:
    /// Whether these models are all here. If not, `metrics` are given up.
    bool has_models(const std::vector<std::string>& models, const std::vector<std::string>& metrics);

    void compare(const cv::Mat& picture, const cv::Mat& reference, Measurement& result) const;

    bool automatic_;
    std::set<std::string> wanted_;
    std::vector<std::string> left_out_, models_;
    Luma niqe_luma_;
    std::optional<Niqe> niqe_;
    std::optional<Lpips> lpips_;
    std::optional<FeatureModel> feature_model_;
};

}  // namespace unshimmer::measure
