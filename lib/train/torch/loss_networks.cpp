#include "lib/train/torch/loss_networks.hpp"

#include "lib/measure/vgg.hpp"
#include "lib/recognise/describe/dlib_resnet.hpp"
#include "lib/train/torch/chips.hpp"
#include "lib/train/torch/losses.hpp"
#include "lib/train/torch/onnx_runner.hpp"

namespace unshimmer::train {

namespace {

constexpr int glimpse_px = 64;
constexpr std::size_t shallow_stages = 3;

network::Graph vgg_graph(const network::Weights& weights, std::size_t stages, const network::Shape& shape) {
    network::Term x = network::input("input", shape);
    network::Graph graph{{x}};
    for (std::size_t stage = 0; stage < stages; ++stage) {
        x = measure::vgg_stage(stage == 0 ? x : max_pool(x, 2, 2), stage, weights);
        graph.outputs.emplace_back(std::to_string(stage), x * power(sum(x * x, {1}) + 1e-4, -0.5F));
    }
    return graph;
}

}  // namespace

Glimpse::Glimpse(int size_px, const Hardware& hardware, std::mt19937_64& random)
    : side_px_(hardware.device.is_cpu() ? std::min(size_px, glimpse_px) : size_px) {
    const auto uniform = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    const double draw = uniform(0, 1), free_px = size_px - side_px_;
    if (draw < 0.2) return;
    const cv::Point2d at =
        draw < 0.4 ? cv::Point2d{uniform(0, 1), uniform(0, 1)} : cv::Point2d{uniform(0.35, 0.65), uniform(0.53, 0.83)};
    corner_ = at * free_px;
}

at::Tensor Glimpse::operator()(const at::Tensor& pictures) const {
    if (pictures.size(2) == side_px_) return pictures;
    if (!corner_) return at::avg_pool2d(pictures, pictures.size(2) / side_px_);
    return pictures.narrow(2, corner_->y, side_px_).narrow(3, corner_->x, side_px_);
}

Vgg::Vgg(const Interpreter::Builder& build, const network::Weights& weights, const Hardware& hardware)
    : weights_(frozen(build({1, 3, glimpse_px, glimpse_px}), weights, hardware)), network_(build, hardware) {}

Vgg::Vgg(const LossNetworks& loss_networks, const Hardware& hardware)
    : Vgg(std::bind_front(vgg_graph, loss_networks.vgg.value(),
                          loss_networks.lpips ? measure::vgg_stages.size() : shallow_stages),
          *loss_networks.vgg, hardware) {
    if (!loss_networks.lpips) return;
    const network::Graph graph =
        vgg_graph(*loss_networks.vgg, measure::vgg_stages.size(), {1, 3, glimpse_px, glimpse_px});
    for (const auto& [stage, tap] : graph.outputs) {
        const std::string name = measure::lpips_name(channel_weights_.size());
        channel_weights_.push_back(to_torch(fitting(*loss_networks.lpips, name, {tap.side(1)})).to(hardware.device));
    }
}

at::Tensor Vgg::perceptual(at::TensorList taps, at::TensorList targets) {
    return perceptual_loss(taps.slice(0, shallow_stages), targets);
}

at::Tensor Vgg::lpips(at::TensorList taps, at::TensorList targets) const {
    return perceptual_loss(taps, targets, channel_weights_);
}

Identity::Identity(const LossNetworks::Recogniser& recogniser, const Hardware& hardware) {
    if (const auto* onnx = std::get_if<LossNetworks::OnnxRecogniser>(&recogniser)) {
        feeding_ = onnx->feeding;
        network_ = [runner = OnnxRunner(onnx->program, hardware)](const at::Tensor& chips) {
            const at::Tensor vectors = runner(chips).to(at::kFloat).reshape({chips.size(0), -1});
            return vectors * (2 * vectors.square().sum(1, true) + 1e-12).rsqrt();
        };
    } else {
        feeding_ = recognise::dlib_feeding;
        const auto build = [](const network::Shape& shape) { return recognise::dlib_graph(shape[0]); };
        network_ = [weights = frozen(build({1}), std::get<network::Weights>(recogniser), hardware),
                    resnet = Interpreter(build, hardware)](const at::Tensor& chips) mutable {
            return resnet(weights, {chips})[0];
        };
    }
    describe(at::zeros({2, 3, glimpse_px, glimpse_px}, hardware.device));  // a model that cannot run fails now
}

at::Tensor Identity::describe(const at::Tensor& faces) const { return network_(chips_of(faces, feeding_)); }

at::Tensor Identity::operator()(const at::Tensor& faces, const at::Tensor& targets) const {
    return identity_loss(describe(faces), describe(targets).repeat({faces.size(0) / targets.size(0), 1}));
}

}  // namespace unshimmer::train
