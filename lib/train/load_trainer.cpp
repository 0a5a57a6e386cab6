#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>

#include "lib/train/recipe.hpp"

namespace unshimmer::train {

std::unique_ptr<Trainer> load_trainer(const std::filesystem::path& folder, const Basics& basics, const Recipe& recipe) {
    const std::filesystem::path path = folder / "libunshimmer_torch.so";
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
