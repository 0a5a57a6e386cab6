#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace unshimmer::network {

/// A model that is known by name: an entry of share/models/catalogue.json.
struct Model {
    std::string name, file, purpose, terms;
    std::string url;     ///< empty for a model that comes with the program
    std::string sha256;  ///< of the download

    /// If there are any, `file` is a safetensors file of just these: by our name for each, the download's.
    std::map<std::string, std::string> tensors;

    /// Where its file is, or would be once fetched.
    std::filesystem::path path() const;
};

/// The folder of the models that come with the program.
std::filesystem::path shipped_models_folder();

/// Where `model fetch` puts models: $UNSHIMMER_MODELS, or else unshimmer/models in the user's cache folder.
std::filesystem::path fetched_models_folder();

std::vector<Model> read_catalogue(const std::filesystem::path& path = shipped_models_folder() / "catalogue.json");

/// The file for a catalogue name such as "lttgan", or else for a path. If there is none, this throws with the way to
/// get it.
std::filesystem::path find_model(const std::string& name_or_path);

/// Whether a model's file is ONNX, and not weights for one of our own networks.
bool is_onnx(const std::filesystem::path& path);

}  // namespace unshimmer::network
