#include "lib/train/torch/tensors.hpp"

#include <fmt/format.h>

namespace unshimmer::train {

at::Tensor to_torch(const network::Tensor& tensor) {
    at::Tensor copy = at::empty(std::vector<std::int64_t>(tensor.shape().begin(), tensor.shape().end()));
    std::ranges::copy(tensor.values(), copy.data_ptr<float>());
    return copy;
}

network::Tensor from_torch(const at::Tensor& tensor) {
    const at::Tensor plain = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
    return {shape_of(plain), std::span(plain.const_data_ptr<float>(), static_cast<std::size_t>(plain.numel()))};
}

network::Shape shape_of(const at::Tensor& tensor) { return {tensor.sizes().begin(), tensor.sizes().end()}; }

const network::Tensor& fitting(const network::Weights& weights, const std::string& name, const network::Shape& shape) {
    const network::Tensor& tensor = weights.at(name);
    if (tensor.shape() == shape) return tensor;
    throw std::runtime_error(fmt::format("{}: tensor `{}` is {}, and {} was expected", weights.source, name,
                                         network::to_string(tensor.shape()), network::to_string(shape)));
}

network::Weights named_by(const network::Graph& graph, const network::Weights& weights) {
    network::Weights named{weights.source};
    for (const network::Term& term : graph.terms()) {
        if (term->operation != network::Operation::parameter) continue;
        named.tensors[term->name] = fitting(weights, term->name, term.shape());
    }
    return named;
}

Tensors frozen(const network::Graph& graph, const network::Weights& weights, const Hardware& hardware) {
    Tensors tensors;
    for (const auto& [name, tensor] : named_by(graph, weights).tensors)
        tensors[name] = to_torch(tensor).to(hardware.device);
    for (const network::Term& term : graph.terms()) {
        if (term->operation != network::Operation::convolution) continue;
        for (const network::Term& filters : std::span(term->operands).subspan(1)) {
            if (filters->operation != network::Operation::parameter) continue;
            at::Tensor& tensor = tensors[filters->name];
            tensor = tensor.to(hardware.precision);
            if (tensor.dim() == 4) tensor = tensor.contiguous(at::MemoryFormat::ChannelsLast);
        }
    }
    return tensors;
}

at::Tensor stacked(const Batch& batch, cv::Mat Sample::* matrix, const Hardware& hardware) {
    const cv::Mat& first = batch.at(0).*matrix;
    if (first.depth() != CV_8U && first.depth() != CV_32F)
        throw std::runtime_error("a sample is not of 8 bits or fp32");
    const at::Tensor stack = at::empty({std::ssize(batch), first.rows, first.cols, first.channels()},
                                       first.depth() == CV_8U ? at::kByte : at::kFloat);
    for (std::int64_t i = 0; const Sample& sample : batch) {
        const cv::Mat& one = sample.*matrix;
        if (one.size() != first.size() || one.type() != first.type()) {
            throw std::runtime_error("the samples of one batch differ in size or depth");
        }
        one.copyTo(cv::Mat(first.size(), first.type(), stack[i++].data_ptr()));
    }
    return hardware.upload(stack);
}

at::Tensor pictures(const Batch& batch, cv::Mat Sample::* picture, const Hardware& hardware, int size_px) {
    const cv::Mat& first = batch.at(0).*picture;
    if (size_px > 0 && first.size() != cv::Size(size_px, size_px)) {
        throw std::runtime_error(fmt::format("a picture is {} x {} px, and `size` is {}; give the source the same size",
                                             first.cols, first.rows, size_px));
    }
    const double white = first.depth() == CV_8U ? 255 : 1;
    return stacked(batch, picture, hardware).permute({0, 3, 1, 2}).to(at::kFloat).mul_(2 / white).sub_(1);
}

cv::Mat sheet_of(const std::vector<at::Tensor>& rows) {
    std::vector<at::Tensor> strips;
    strips.reserve(rows.size());
    for (const at::Tensor& row : rows)
        strips.push_back(row.slice(0, 0, sheet_columns).to(at::kFloat).permute({2, 0, 3, 1}).flatten(1, 2));
    const at::Tensor sheet = (at::cat(strips) * 127.5 + 128).clamp(0, 255).to(at::kByte).cpu().contiguous();
    return cv::Mat(sheet.size(0), sheet.size(1), CV_8UC3, sheet.data_ptr()).clone();
}

}  // namespace unshimmer::train
