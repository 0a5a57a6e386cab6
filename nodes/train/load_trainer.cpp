#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>

#include "nodes/train/recipe.hpp"

namespace unshimmer::train {

namespace {

/// Plugins are in lib/unshimmer, and the library is in lib.
std::filesystem::path library_path() {
    Dl_info plugin{};
    dladdr(reinterpret_cast<const void*>(&library_path), &plugin);
    return std::filesystem::path(plugin.dli_fname).parent_path().parent_path() / "libunshimmer_torch.so";
}

}  // namespace

std::unique_ptr<Trainer> load_trainer(const Basics& basics, const Recipe& recipe) {
    const std::filesystem::path path = library_path();
    if (!exists(path)) {
        throw std::runtime_error(fmt::format(
            "this build cannot train, as it has no {}; build with libtorch, which `make` does", path.string()));
    }
    void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);  // never closed, as libtorch keeps threads
    void* const make = library ? dlsym(library, "unshimmer_make_trainer") : nullptr;
    if (!make) throw std::runtime_error(fmt::format("cannot load libtorch: {}", dlerror()));

    std::unique_ptr<Trainer> trainer;
    reinterpret_cast<decltype(&unshimmer_make_trainer)>(make)(basics, recipe, trainer);
    return trainer;
}

}  // namespace unshimmer::train
