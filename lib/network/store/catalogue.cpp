#include "lib/network/store/catalogue.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "lib/files/file.hpp"

namespace unshimmer::network {

namespace fs = std::filesystem;

namespace {

fs::path from_environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

Model model_from(const nlohmann::json& entry) {
    return {entry.at("name"),
            entry.at("file"),
            entry.at("purpose"),
            entry.at("terms"),
            entry.value("url", ""),
            entry.value("sha256", ""),
            entry.value("tensors", nlohmann::json::object())};
}

}  // namespace

fs::path Model::path() const { return (url.empty() ? shipped_models_folder() : fetched_models_folder()) / file; }

fs::path shipped_models_folder() {
    // This library is in PREFIX/lib, whichever program has loaded it.
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&from_environment), &library);
    return fs::canonical(library.dli_fname).parent_path().parent_path() / "share/unshimmer/models";
}

fs::path fetched_models_folder() {
    if (fs::path chosen = from_environment("UNSHIMMER_MODELS"); !chosen.empty()) return chosen;
    const fs::path cache = from_environment("XDG_CACHE_HOME");
    return (cache.empty() ? from_environment("HOME") / ".cache" : cache) / "unshimmer/models";
}

std::vector<Model> read_catalogue(const fs::path& path) {
    try {
        std::vector<Model> models;
        for (const nlohmann::json& entry : nlohmann::json::parse(files::read_file(path), nullptr, true, true)) {
            models.push_back(model_from(entry));
        }
        return models;
    } catch (const nlohmann::json::exception& error) {
        throw std::runtime_error(fmt::format("{}: is not a catalogue of models: {}", path.string(), error.what()));
    }
}

fs::path find_model(const std::string& name_or_path) {
    const std::vector<Model> models = read_catalogue();
    const auto known = std::ranges::find(models, name_or_path, &Model::name);
    fs::path path = known == models.end() ? fs::path(name_or_path) : known->path();
    if (fs::exists(path)) return path;
    if (known == models.end()) {
        throw std::runtime_error(name_or_path + ": is neither a file nor a model that `unshimmer model list` shows");
    }
    throw std::runtime_error(
        known->url.empty()
            ? fmt::format("{}: is missing; build or install the program again", path.string())
            : fmt::format("the model {0} is not here yet; `unshimmer model fetch {0}` gets it", known->name));
}

bool is_onnx(const fs::path& path) {
    return std::ranges::equal(path.extension().string(), std::string_view(".onnx"), {},
                              [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
}

}  // namespace unshimmer::network
