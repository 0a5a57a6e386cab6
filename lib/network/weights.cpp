#include "lib/network/weights.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>
#include <stdexcept>
#include <utility>

#include "lib/network/store/intact.hpp"

namespace unshimmer::network {

static_assert(std::endian::native == std::endian::little);

namespace {

constexpr std::uint64_t max_header_bytes = 100'000'000;  // the format's own limit

std::string read_bytes(std::ifstream& file, std::uint64_t file_size, std::uint64_t start, std::uint64_t count) {
    if (start > file_size || count > file_size - start) throw std::invalid_argument("it is cut short");
    std::string bytes(count, '\0');
    if (!file.seekg(start).read(bytes.data(), count)) throw std::invalid_argument("it cannot be read to its end");
    return bytes;
}

/// A plain `get` would turn a fraction, or a number that is too large, into some other number.
template <class T>
std::vector<T> counts_in(const nlohmann::json& list) {
    for (const nlohmann::json& number : list) {
        if (!number.is_number_unsigned() || !std::in_range<T>(number.get<std::uint64_t>())) {
            throw std::invalid_argument("its header has a side or an offset that is out of range");
        }
    }
    return list.get<std::vector<T>>();
}

Weights read_tensors(std::string source, std::ifstream& file, std::uint64_t file_size, std::string_view prefix) {
    std::uint64_t header_size = 0;
    std::memcpy(&header_size, read_bytes(file, file_size, 0, sizeof header_size).data(), sizeof header_size);
    if (header_size > max_header_bytes) throw std::invalid_argument("it has no header, or one of over 100 MB");
    const auto header = nlohmann::json::parse(read_bytes(file, file_size, sizeof header_size, header_size));
    const std::uint64_t data_start = sizeof header_size + header_size;

    Weights weights{std::move(source)};
    for (const auto& [name, entry] : header.items()) {
        if (name == "__metadata__" && entry.is_object()) {
            for (const auto& [key, text] : entry.items()) {
                if (text.is_string()) weights.metadata[key] = text;
            }
        }
        if (name == "__metadata__" || !name.starts_with(prefix)) continue;
        const std::string type = entry.at("dtype");
        if (bytes_per_value(type) == 0) continue;  // such as the step counters that PyTorch saves
        const auto offsets = counts_in<std::uint64_t>(entry.at("data_offsets"));
        if (offsets.size() != 2) throw std::invalid_argument("its header is damaged");
        const std::uint64_t start = offsets[0], end = offsets[1];
        const std::string bytes = read_bytes(file, file_size, data_start + std::min(start, file_size), end - start);
        const Tensor& tensor = weights.tensors[name] = decode_tensor(bytes, type, counts_in<int>(entry.at("shape")));
        if (!cv::checkRange(tensor.row())) {
            throw std::invalid_argument(fmt::format("tensor `{}` holds a value that is not finite", name));
        }
    }
    return weights;
}

}  // namespace

const Tensor& Weights::at(const std::string& name) const {
    const auto found = tensors.find(name);
    if (found == tensors.end()) {
        throw std::runtime_error(fmt::format("{}: has no tensor `{}`; it holds some other network", source, name));
    }
    return found->second;
}

void Weights::expect(const std::string& name, std::string_view network) const {
    if (contains(name)) return;
    throw std::runtime_error(
        fmt::format("{}: has no tensor `{}`; the weights of {} were expected", source, name, network));
}

int Weights::side(const std::string& name, std::size_t axis) const {
    const Shape& shape = at(name).shape();
    // An empty tensor could claim a side of any length, and so a network of any size, in a file of a few bytes.
    if (axis >= shape.size() || count_of(shape) == 0) {
        throw std::runtime_error(fmt::format("{}: tensor `{}` is {}, and values on at least {} axes were expected",
                                             source, name, to_string(shape), axis + 1));
    }
    return shape[axis];
}

int Weights::count(std::string_view prefix, std::string_view suffix) const {
    int found = 0;
    while (contains(fmt::format("{}{}{}", prefix, found, suffix))) ++found;
    return found;
}

std::size_t bytes_per_value(std::string_view type) {
    if (type == "F16" || type == "BF16") return 2;
    if (type == "F32") return 4;
    return type == "F64" ? 8 : 0;
}

Tensor decode_tensor(std::string_view bytes, std::string_view type, const Shape& shape) {
    const std::size_t count = count_of(shape);
    if (bytes_per_value(type) == 0 || bytes.size() != count * bytes_per_value(type)) {
        throw std::invalid_argument(fmt::format("{} bytes are not {} in {}", bytes.size(), to_string(shape), type));
    }
    Tensor tensor(shape);
    if (count == 0) return tensor;
    cv::Mat stored(1, static_cast<int>(count), type == "F64" ? CV_64F : (type == "F32" ? CV_32F : CV_16F));
    std::memcpy(stored.data, bytes.data(), bytes.size());
    if (type == "BF16") {
        const auto* bits = stored.ptr<std::uint16_t>();
        for (float& value : tensor.values()) value = std::bit_cast<float>(std::uint32_t{*bits++} << 16);
    } else {
        stored.convertTo(tensor.row(), CV_32F);
    }
    return tensor;
}

Weights read_safetensors(const std::filesystem::path& path, std::string_view prefix) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    std::ifstream file;
    if (!error) file.open(path, std::ios::binary);
    if (!error && !file) error.assign(errno, std::generic_category());
    if (error) throw std::runtime_error(fmt::format("{}: cannot read it: {}", path.string(), error.message()));
    check_intact(path);

    const auto unusable = [&](std::string_view cause) {
        return std::runtime_error(fmt::format("{}: is not a usable safetensors file: {}", path.string(), cause));
    };
    try {
        return read_tensors(path.string(), file, size, prefix);
    } catch (const nlohmann::json::exception&) {
        throw unusable("its header is damaged");
    } catch (const std::invalid_argument& fault) {
        throw unusable(fault.what());
    }
}

std::string to_safetensors(const Weights& weights, Storage storage) {
    const bool half = storage == Storage::fp16;
    auto entries = nlohmann::json::object();
    if (!weights.metadata.empty()) entries["__metadata__"] = weights.metadata;
    std::string data;
    for (const auto& [name, tensor] : weights.tensors) {
        cv::Mat stored;
        tensor.row().convertTo(stored, half ? CV_16F : CV_32F);
        const std::size_t start = data.size();
        data.append(stored.ptr<char>(), stored.total() * stored.elemSize());
        entries[name] = {
            {"dtype", half ? "F16" : "F32"}, {"shape", tensor.shape()}, {"data_offsets", {start, data.size()}}};
    }
    std::string header = entries.dump();
    header.append((8 - header.size() % 8) % 8, ' ');  // readers that map the file want aligned data
    const std::uint64_t size = header.size();
    return std::string(reinterpret_cast<const char*>(&size), sizeof size) + header + data;
}

}  // namespace unshimmer::network
