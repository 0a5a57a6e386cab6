#include "plugins/registry.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <boost/dll/shared_library.hpp>
#include <fstream>

namespace unshimmer::plugins {
namespace {

namespace fs = std::filesystem;

/// The dynamic loader maps a library without asking its length, so one that was copied in part would end in SIGBUS.
bool is_cut_short(const fs::path& file) {
    ElfW(Ehdr) header{};
    if (!fs::is_regular_file(file)) return false;
    std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
    return std::equal(header.e_ident, header.e_ident + SELFMAG, ELFMAG) && header.e_shoff > fs::file_size(file);
}

const us_plugin& open_plugin(const fs::path& file) {
    if (is_cut_short(file)) throw std::runtime_error("the file is cut short; build or copy it again");

    namespace mode = boost::dll::load_mode;
    constexpr auto entry = "unshimmer_plugin";
    // Values and threads may hold a plugin's code until the process ends.
    const auto flags = static_cast<mode::type>(mode::rtld_now | mode::rtld_local | RTLD_NODELETE);

    boost::dll::fs::error_code error;
    const boost::dll::shared_library library(fs::absolute(file), error, flags);
    if (error) {
        const char* cause = dlerror();  // Boost's code says only that the call failed
        throw std::runtime_error(cause ? cause : error.message());
    }
    if (!library.has(entry)) throw std::runtime_error(fmt::format("it does not export `{}`", entry));
    const us_plugin* plugin = library.get<decltype(unshimmer_plugin)>(entry)(&host());
    if (!plugin) throw std::runtime_error("it could not describe its nodes");
    return *plugin;
}

}  // namespace

void Registry::load(const fs::path& file) {
    try {
        add(open_plugin(file), file.string());
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: cannot load this plugin: {}", file.string(), error.what()));
    }
}

void Registry::load_folder(const fs::path& folder) {
    std::set<fs::path> files;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().extension() == ".so") files.insert(entry.path());
    }
    if (error) faults_.push_back(fmt::format("{}: cannot look for plugins here: {}", folder.string(), error.message()));
    for (const fs::path& file : files) {
        try {
            load(file);
        } catch (const std::runtime_error& fault) {
            faults_.emplace_back(fault.what());
        }
    }
}

void Registry::add(const us_plugin& plugin, const std::string& origin) {
    if (plugin.size < sizeof plugin || plugin.version != US_ABI_VERSION) {
        throw std::runtime_error(fmt::format("it is built for version {} of the ABI, and this is version {}",
                                             plugin.version, US_ABI_VERSION));
    }
    if (!plugin.nodes) throw std::runtime_error("it needs a later release of unshimmer");

    std::vector<NodeType> declared;
    for (const us_node* const* node = plugin.nodes; *node; ++node) {
        declared.emplace_back(**node, plugin.name ? plugin.name : origin).origin = origin;
    }
    if (!added_.insert(&plugin).second) return;
    for (const NodeType& type : declared) {
        const auto [first, is_new] = types_.try_emplace(type.name, type);
        if (!is_new) {
            faults_.push_back(fmt::format("{}: its node `{}` is not used, because {} has one of that name", origin,
                                          type.name, first->second.origin));
        }
    }
}

void Registry::mark_third_party() {
    for (auto& [name, type] : types_) type.third_party = true;
}

const NodeType* Registry::find(const std::string& name) const {
    const auto found = types_.find(name);
    return found == types_.end() ? nullptr : &found->second;
}

}  // namespace unshimmer::plugins
