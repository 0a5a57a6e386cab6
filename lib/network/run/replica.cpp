#include "lib/network/run/replica.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core/cuda.hpp>
#include <set>
#include <utility>

namespace unshimmer::network {

namespace {

/// A cv::Mat has at least two axes.
cv::Mat blob_of(const Tensor& tensor) {
    return tensor.shape().size() < 2 ? tensor.row().t() : tensor.row().reshape(1, tensor.shape());
}

/// The line that says what went wrong, without the paths of the machine that built OpenCV.
std::string cause_of(const cv::Exception& error) {
    std::string_view text = error.err;
    if (const std::size_t inner = text.rfind("error: ("); inner != text.npos) text.remove_prefix(inner + 7);
    return std::string(text.substr(0, std::min(text.find(" in function '"), text.find('\n'))));
}

std::runtime_error failure(const std::string& source, Backend backend, std::string_view cause) {
    return std::runtime_error(fmt::format("{}: cannot be run by {}: {}", source, to_string(backend), cause));
}

}  // namespace

void throw_explained(const cv::Exception& error, const std::string& source, Backend backend) {
    const std::string cause = cause_of(error);
    const auto says = [&](const char* words) { return cause.find(words) != cause.npos; };
    // The runtime's words, then those of cuBLAS and of cuDNN.
    if (backend.on_gpu() && (says("out of memory") || says("ALLOC_FAILED") || says("ALLOCATION_FAILED"))) {
        throw OutOfDeviceMemory(fmt::format("{}: cuda:{} is out of memory; free some, or use fewer --streams than {}",
                                            source, backend.gpu.index, backend.gpu.streams));
    }
    throw failure(source, backend, cause);
}

Replica::Replica(const OnnxModel& model, const std::vector<Shape>& shapes, Backend backend)
    : source_(model.source()), inputs_(model.inputs()), backend_(backend) {
    if (shapes.size() != inputs_.size()) {
        throw std::runtime_error(fmt::format("{}: {}, not {} inputs", source_, model.signature(), shapes.size()));
    }
    if (backend.is_openvino()) {
        reporting([&] { openvino_net_.emplace(model, shapes, backend); });
        return;
    }
    for (const OnnxModel::Port& output : model.outputs()) output_names_.push_back(output.name);
    const std::string bytes = model.bytes(shapes);
    reporting([&] { net_ = cv::dnn::readNetFromONNX(bytes.data(), bytes.size()); });
}

std::vector<Tensor> Replica::run(const std::vector<Tensor>& inputs) {
    std::vector<Tensor> outputs;
    reporting([&] { outputs = openvino_net_ ? openvino_net_->run(inputs) : run_by_dnn(inputs); });
    return outputs;
}

std::vector<Tensor> Replica::run_by_dnn(const std::vector<Tensor>& inputs) {
    // With no usable GPU this throws, whereas cv::dnn would quietly use the processor.
    if (backend_.on_gpu() && cv::cuda::getDevice() != backend_.gpu.index) cv::cuda::setDevice(backend_.gpu.index);
    for (std::size_t i = 0; i < inputs.size(); ++i) net_.setInput(blob_of(inputs[i]), inputs_[i].name);
    if (!std::exchange(compiled_, true)) {
        using namespace cv::dnn;
        const Target on_gpu = backend_.has_16_bits() ? DNN_TARGET_CUDA_FP16 : DNN_TARGET_CUDA;
        net_.setPreferableBackend(backend_.on_gpu() ? DNN_BACKEND_CUDA : DNN_BACKEND_OPENCV);
        net_.setPreferableTarget(backend_.on_gpu() ? on_gpu : DNN_TARGET_CPU);
        net_.enableWinograd(false);  // it costs three digits
    }
    std::vector<cv::Mat> blobs;
    net_.forward(blobs, output_names_);
    std::vector<Tensor> outputs;
    outputs.reserve(blobs.size());
    for (const cv::Mat& blob : blobs) {
        outputs.emplace_back(Shape(blob.size.p, blob.size.p + blob.dims), std::span(blob.ptr<float>(), blob.total()));
    }
    return outputs;
}

std::vector<std::string> Replica::layers_without_cuda() const {
    std::set<std::string> types;
    for (const std::string& name : net_.getLayerNames()) {
        const cv::Ptr<cv::dnn::Layer> layer = net_.getLayer(name);
        if (!layer->supportBackend(cv::dnn::DNN_BACKEND_CUDA)) types.insert(layer->type);
    }
    return {types.begin(), types.end()};
}

void Replica::reporting(const std::function<void()>& step) const {
    try {
        step();
    } catch (const cv::Exception& error) {
        throw_explained(error, source_, backend_);
    } catch (const std::runtime_error& error) {
        throw failure(source_, backend_, error.what());
    }
}

}  // namespace unshimmer::network
