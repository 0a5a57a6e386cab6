#include "lib/measure/meter.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <sstream>

#include "lib/network/store/catalogue.hpp"

namespace unshimmer::measure {

namespace {

constexpr std::array<std::string_view, 6> all_metrics{"psnr", "ssim", "identity", "lpips_vgg", "niqe", "fid"};

std::set<std::string> parse_metrics(std::string list) {
    if (list == "auto") return {all_metrics.begin(), all_metrics.end()};
    std::ranges::replace(list, ',', ' ');
    std::istringstream words(list);
    std::set<std::string> names;
    for (std::string word; words >> word;) names.insert(word == "lpips" ? "lpips_vgg" : word);
    const auto unknown =
        std::ranges::find_if(names, [](const auto& name) { return !std::ranges::count(all_metrics, name); });
    if (names.empty() || unknown != names.end()) {
        throw std::runtime_error(fmt::format("there is no metric \"{}\"; give auto, or some of {}",
                                             names.empty() ? "" : *unknown, fmt::join(all_metrics, ",")));
    }
    return names;
}

network::Weights load(const std::string& model, std::string_view prefix = "") {
    return network::read_safetensors(network::find_model(model), prefix);
}

}  // namespace

Meter::Meter(const MeterOptions& options)
    : automatic_(options.metrics == "auto"), wanted_(parse_metrics(options.metrics)), niqe_luma_(options.niqe_luma) {
    if (wants("fid") && options.fid_model) {
        models_.push_back(*options.fid_model);
        feature_model_.emplace(network::find_model(*options.fid_model), options.fid_mean, options.fid_scale,
                               options.backend);
    }
    std::vector<std::string> on_vgg;
    if (wants("lpips_vgg")) on_vgg.emplace_back("lpips_vgg");
    if (wants("fid") && !feature_model_) on_vgg.emplace_back("fid");
    if (!on_vgg.empty() && has_models({"vgg16", "lpips"}, on_vgg)) {
        lpips_.emplace(load("vgg16", "features."), load("lpips"), options.backend);
    }
    if (wants("niqe") && has_models({"niqe"}, {"niqe"})) niqe_.emplace(load("niqe"));
}

bool Meter::has_models(const std::vector<std::string>& models, const std::vector<std::string>& metrics) {
    std::vector<std::string> commands;
    for (const network::Model& model : network::read_catalogue()) {
        if (std::ranges::count(models, model.name) > 0 && !std::filesystem::exists(model.path())) {
            commands.push_back(fmt::format("`unshimmer model fetch {}`", model.name));
        }
    }
    if (commands.empty()) {
        models_.insert(models_.end(), models.begin(), models.end());
        return true;
    }
    const std::string message = fmt::format("the weights for {} are not here; get them with {}",
                                            fmt::join(metrics, " and "), fmt::join(commands, " and "));
    if (!automatic_) throw std::runtime_error(message);
    left_out_.push_back(message);
    for (const std::string& metric : metrics) wanted_.erase(metric);
    return false;
}

Measurement Meter::operator()(const cv::Mat& picture, const cv::Mat& reference) const {
    Measurement result;
    if (!reference.empty()) compare(picture, reference, result);
    if (!niqe_) return result;
    if (const auto score = (*niqe_)(picture, niqe_luma_)) {
        result.scores["niqe"] = *score;
    } else {
        result.omissions.emplace_back("niqe needs two blocks of 96x96 px that are not flat");
    }
    return result;
}

void Meter::compare(const cv::Mat& picture, const cv::Mat& reference, Measurement& result) const {
    if (picture.size() != reference.size()) {
        throw std::runtime_error(fmt::format("is {}x{}; expected {}x{}, the size of its reference", picture.cols,
                                             picture.rows, reference.cols, reference.rows));
    }
    if (wants("psnr")) result.scores["psnr"] = psnr(picture, reference);
    if (wants("ssim")) {
        if (const auto score = ssim(picture, reference)) {
            result.scores["ssim"] = *score;
        } else {
            result.omissions.emplace_back("ssim needs 11x11 px");
        }
    }
    if (lpips_ && Lpips::takes(picture.size())) {
        const Lpips::Result perceived = (*lpips_)(picture, reference);
        if (wants("lpips_vgg")) result.scores["lpips_vgg"] = perceived.distance;
        if (wants("fid")) result.features = perceived.features;
    } else if (lpips_) {
        result.omissions.push_back(fmt::format("VGG-16 takes pictures from {0}x{0} px to {1:g} megapixels",
                                               Lpips::least_side_px, Lpips::most_pixels / 1e6));
    }
    if (feature_model_) cv::vconcat((*feature_model_)(picture), (*feature_model_)(reference), result.features);
}

}  // namespace unshimmer::measure
