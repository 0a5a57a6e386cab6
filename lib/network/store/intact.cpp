#include "lib/network/store/intact.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "lib/files/file.hpp"
#include "lib/files/sha256.hpp"
#include "lib/network/store/catalogue.hpp"

namespace unshimmer::network {

void check_intact(const std::filesystem::path& model) {
    const auto listing = std::filesystem::path(model) += ".sha256";
    if (model.parent_path() != shipped_models_folder() || !std::filesystem::exists(listing)) return;
    if (files::read_file(listing).starts_with(files::sha256_of_file(model))) return;
    throw std::runtime_error(fmt::format("{}: is damaged, as its hash is not the one in {}; install it again",
                                         model.string(), listing.filename().string()));
}

}  // namespace unshimmer::network
