#include "lib/files/folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "lib/files/order.hpp"

namespace unshimmer::files {

namespace fs = std::filesystem;

bool is_passed_over(const fs::path& name) {
    static constexpr std::array added_by_systems{
        // Synology, QNAP and NetApp
        "@eaDir", "@tmp", "@sharebin", "@SynoResource", "#recycle", "#snapshot", "@Recycle", "@Recently-Snapshot",
        "@Transcode", "@__thumb", "~snapshot",
        // Windows
        "$RECYCLE.BIN", "RECYCLER", "System Volume Information", "FOUND.000", "Thumbs.db", "ehthumbs.db", "desktop.ini",
        // macOS
        "__MACOSX", "Network Trash Folder", "Temporary Items", "TheVolumeSettingsFolder", "Icon\r",
        // Linux and Android
        "lost+found", "LOST.DIR"};
    const auto is_it = [&](const char* known) { return strcasecmp(known, name.c_str()) == 0; };
    return name.native().starts_with('.') || std::ranges::any_of(added_by_systems, is_it);
}

std::vector<fs::path> names_in(const fs::path& folder) {
    std::vector<fs::path> names;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error)) {
        if (fs::path name = entry->path().filename(); !is_passed_over(name)) names.push_back(std::move(name));
    }
    if (error) throw std::runtime_error(fmt::format("{}: cannot read it: {}", folder.string(), error.message()));
    std::ranges::sort(names, listed_before);
    return names;
}

}  // namespace unshimmer::files
