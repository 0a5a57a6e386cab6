// Build tool: `convert_dlib DAT SAFETENSORS` rewrites dlib's recogniser as the tensors that `dlib_graph` names.
// The build has checked the input's SHA-256, so this reads that one file and not dlib's format in general.

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <opencv2/core.hpp>
#include <stdexcept>
#include <string_view>

#include "nodes/files/file.hpp"
#include "nodes/network/weights.hpp"

namespace unshimmer::recognise {
namespace {

using network::Tensor;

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

    /// A control byte, with the sign in bit 7 and the length in the low four, and then the little-endian magnitude.
    std::int64_t integer() {
        const auto control = static_cast<std::uint8_t>(take(1).front());
        std::int64_t magnitude = 0;
        for (int shift = 0; const char byte : take(control & 15)) {
            magnitude |= std::int64_t{static_cast<std::uint8_t>(byte)} << shift;
            shift += 8;
        }
        return (control & 128) != 0 ? -magnitude : magnitude;
    }

    float real() {
        const std::int64_t mantissa = integer();
        return std::ldexp(mantissa, integer());
    }

    /// A tensor's values as one row.
    cv::Mat tensor() {
        integer();  // its version
        int count = 1;
        for (int axis = 0; axis < 4; ++axis) count *= integer();
        return network::decode_tensor(take(count * sizeof(float)), "F32", {count}).row();
    }

private:
    std::string_view take(std::size_t size) {
        if (size > rest_.size()) throw std::runtime_error("dlib's model ends early");
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    std::string_view rest_;
};

Tensor tensor_of(const cv::Mat& values, const network::Shape& shape) {
    return {shape, std::span(values.ptr<float>(), values.total())};
}

/// Reads a convolution, and folds in the affine layer that follows it.
void read_convolution(Reader& in, const std::string& name, network::Weights& weights) {
    const cv::Mat values = in.tensor();
    const int outputs = in.integer();
    const int size = in.integer();
    const cv::Mat weight = values.colRange(0, values.cols - outputs).reshape(1, outputs);
    in.find("affine_");
    const cv::Mat affine = in.tensor().reshape(1, 2);
    for (int i = 0; i < outputs; ++i) weight.row(i) *= affine.at<float>(0, i);
    const cv::Mat bias = values.colRange(values.cols - outputs, values.cols).mul(affine.row(0)) + affine.row(1);
    weights.tensors[name + ".weight"] = tensor_of(weight, {outputs, weight.cols / (size * size), size, size});
    weights.tensors[name + ".bias"] = tensor_of(bias, {outputs});
}

network::Weights read_dlib(std::string_view bytes) {
    network::Weights weights;
    Reader in(bytes);
    in.find("input_rgb_image_sized");
    weights.tensors["mean"] = Tensor({1, 3, 1, 1}, std::vector{in.real(), in.real(), in.real()});
    for (int layer = 0; in.find("con_4"); ++layer) read_convolution(in, fmt::format("layer.{}", layer), weights);
    in.find("fc_2");
    const int outputs = in.integer();
    const int inputs = in.integer();
    weights.tensors["head.weight"] = tensor_of(in.tensor().reshape(1, inputs).t(), {outputs, inputs});
    return weights;
}

}  // namespace
}  // namespace unshimmer::recognise

int main(int count, char** arguments) {
    using namespace unshimmer;
    try {
        if (count != 3) throw std::runtime_error("usage: convert_dlib DAT SAFETENSORS");
        const network::Weights weights = recognise::read_dlib(files::read_file(arguments[1]));
        files::write_file(arguments[2], to_safetensors(weights, network::Storage::fp32), files::Existing::replace);
    } catch (const std::exception& error) {
        fmt::print(stderr, "convert_dlib: {}\n", error.what());
        return 1;
    }
}
