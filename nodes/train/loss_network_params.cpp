#include "loss_network_params.hpp"

#include <fmt/format.h>

#include "kit/networks.hpp"

namespace unshimmer::train {

namespace {

std::filesystem::path model_for(Call& call, std::string_view way_out, const std::string& model) {
    try {
        return network::noted_model(call, model);
    } catch (const std::runtime_error& missing) {
        throw std::runtime_error(fmt::format("{}. Or train without it, with{}", missing.what(), way_out));
    }
}

}  // namespace

LossNetworks LossNetworkParams::load(Figures on_vgg, double lpips, double identity, Call& call) const {
    LossNetworks loss_networks;
    on_vgg["lpips"] = lpips;
    std::string way_out;
    for (const auto& [loss, weight] : on_vgg) {
        if (weight > 0) way_out += fmt::format(" --set {}=0", loss);
    }
    if (!way_out.empty()) loss_networks.vgg = network::read_safetensors(model_for(call, way_out, vgg_), "features.");
    if (lpips > 0) loss_networks.lpips = network::read_safetensors(model_for(call, " --set lpips=0", lpips_));
    if (identity > 0) {
        const std::filesystem::path file = model_for(call, " --set identity=0", recogniser_);
        if (network::is_onnx(file)) {
            loss_networks.recogniser = onnx_recogniser(file, *feeding_);
        } else {
            loss_networks.recogniser = network::read_safetensors(file);
        }
    }
    return loss_networks;
}

LossNetworks::OnnxRecogniser onnx_recogniser(const std::filesystem::path& file, recognise::Feeding feeding) {
    const network::OnnxModel model(file);
    feeding.side = recognise::input_side(model, feeding.side);
    return {OnnxProgram(model), feeding};
}

}  // namespace unshimmer::train
