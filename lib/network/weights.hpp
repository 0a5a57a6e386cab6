#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "lib/network/tensor.hpp"

namespace unshimmer::network {

/// A network's tensors by name.
struct Weights {
    std::string source;  ///< what messages call them: their file, as a rule
    std::map<std::string, Tensor> tensors;
    std::map<std::string, std::string> metadata;  ///< what the file says of itself

    bool contains(const std::string& name) const { return tensors.contains(name); }

    /// Throws, with the source and the name, if there is no such tensor.
    const Tensor& at(const std::string& name) const;

    /// Throws, saying that these are not the weights of `network`, unless they have a tensor that marks it.
    void expect(const std::string& name, std::string_view network) const;

    /// The length of one axis of a tensor. Throws if it has none such, or is empty.
    int side(const std::string& name, std::size_t axis) const;

    /// How many of `prefix`0`suffix`, `prefix`1`suffix` and so on there are.
    int count(std::string_view prefix, std::string_view suffix) const;
};

/// Reads the F16, BF16, F32 and F64 tensors whose names start with `prefix`, and no other bytes of the file.
/// A damaged file, or a value that is not finite, is refused with the cause.
Weights read_safetensors(const std::filesystem::path& path, std::string_view prefix = "");

enum class Storage { fp16, fp32 };

/// The bytes of a safetensors file.
std::string to_safetensors(const Weights& weights, Storage storage);

/// A tensor from little-endian bytes of a safetensors type such as "F16".
Tensor decode_tensor(std::string_view bytes, std::string_view type, const Shape& shape);

/// The size of one value of that type, or 0 if `decode_tensor` does not know it.
std::size_t bytes_per_value(std::string_view type);

}  // namespace unshimmer::network
