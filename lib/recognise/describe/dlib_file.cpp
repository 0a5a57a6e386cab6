#include "lib/recognise/describe/dlib_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <opencv2/core.hpp>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "lib/files/file.hpp"

namespace unshimmer::recognise {
namespace {

using network::Tensor;

void require(bool holds, std::string_view fault) {
    if (!holds) throw std::invalid_argument(std::string(fault));
}

/// A cursor over dlib's serialisation.
class Reader {
public:
    explicit Reader(std::string_view bytes) : rest_(bytes) {}

    /// Moves past the next layer of this name, over the bookkeeping between layers. False if there is none.
    bool find(std::string_view layer) {
        const std::string record = fmt::format("\1{:c}{}", static_cast<char>(layer.size()), layer);
        const std::size_t at = rest_.find(record);
        if (at != std::string_view::npos) rest_.remove_prefix(at + record.size());
        return at != std::string_view::npos;
    }

    void expect(std::string_view layer) { require(find(layer), fmt::format("it lacks a layer `{}`", layer)); }

    /// A control byte, with the sign in bit 7 and the length in the low four, and then the little-endian magnitude.
    int integer() {
        const auto control = static_cast<std::uint8_t>(take(1).front());
        const std::string_view bytes = take(control & 15U);
        std::int64_t magnitude = 0;
        for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
            magnitude = magnitude * 256 + static_cast<std::uint8_t>(*byte);
            require(std::in_range<int>(magnitude), "a number is too large");
        }
        return static_cast<int>((control & 128U) != 0 ? -magnitude : magnitude);
    }

    int count() {
        const int value = integer();
        require(value > 0, "a size is not positive");
        return value;
    }

    float real() {
        const int mantissa = integer();
        return static_cast<float>(std::ldexp(mantissa, integer()));
    }

    /// A tensor's values as one row.
    cv::Mat tensor() {
        integer();  // its version
        const network::Shape shape{count(), count(), count(), count()};
        return network::decode_tensor(take(network::count_of(shape) * sizeof(float)), "F32", shape).row();
    }

private:
    std::string_view take(std::size_t size) {
        require(size <= rest_.size(), "it ends early");
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    std::string_view rest_;
};

Tensor tensor_of(const cv::Mat& values, const network::Shape& shape) {
    require(cv::checkRange(values), "it holds a value that is not finite");
    return {shape, std::span(values.ptr<float>(), values.total())};
}

/// Reads a convolution, and folds in the affine layer that follows it.
void read_convolution(Reader& in, const std::string& name, network::Weights& weights) {
    const cv::Mat values = in.tensor();
    const int outputs = in.count();
    const int size = in.count();
    require(values.cols > outputs && values.cols % outputs == 0, "a convolution's values do not fit its filters");
    const cv::Mat weight = values.colRange(0, values.cols - outputs).reshape(1, outputs);
    in.expect("affine_");
    const cv::Mat affine = in.tensor();
    require(affine.cols == 2 * outputs, "an affine layer does not fit its convolution");
    const cv::Mat gain = affine.colRange(0, outputs), offset = affine.colRange(outputs, affine.cols);
    for (int i = 0; i < outputs; ++i) weight.row(i) *= gain.at<float>(i);
    const cv::Mat bias = values.colRange(values.cols - outputs, values.cols).mul(gain) + offset;
    weights.tensors[name + ".weight"] = tensor_of(weight, {outputs, weight.cols / size / size, size, size});
    weights.tensors[name + ".bias"] = tensor_of(bias, {outputs});
}

void read_layers(Reader in, network::Weights& weights) {
    in.expect("input_rgb_image_sized");
    weights.tensors["mean"] = tensor_of(cv::Mat(std::vector{in.real(), in.real(), in.real()}, true), {1, 3, 1, 1});
    for (int layer = 0; in.find("con_4"); ++layer) read_convolution(in, fmt::format("layer.{}", layer), weights);
    in.expect("fc_2");
    const int outputs = in.count();
    const int inputs = in.count();
    const cv::Mat head = in.tensor();
    require(head.total() == network::count_of({inputs, outputs}), "the last layer's values do not fit its size");
    weights.tensors["head.weight"] = tensor_of(head.reshape(1, inputs).t(), {outputs, inputs});
}

}  // namespace

network::Weights read_dlib(const std::filesystem::path& path) {
    network::Weights weights{path};
    try {
        read_layers(Reader(files::read_file(path)), weights);
    } catch (const std::invalid_argument& error) {
        throw std::runtime_error(fmt::format("{}: this is not dlib's recogniser: {}", path.string(), error.what()));
    }
    return weights;
}

}  // namespace unshimmer::recognise
