#include "cli/evidence/renaming.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "cli/recognition.hpp"
#include "lib/files/file.hpp"
#include "lib/files/sha256.hpp"
#include "lib/recognise/gallery/gallery.hpp"

namespace unshimmer::cli {

namespace fs = std::filesystem;

void Renaming::add(const graph::Json& recorded, const std::string& now, const Whereabouts& whereabouts) {
    const std::string typed = recorded.at("path");
    const std::string real = recorded.value("real", whereabouts.then(typed).string());
    std::error_code unreachable;
    const std::string real_now = fs::weakly_canonical(full_path(now), unreachable);
    if (now != typed) typed_[now] = typed;
    if (real_now != real && !unreachable) real_[real_now] = real;
}

bool Renaming::is_same(const std::string& recorded, const std::string& replayed) const {
    const auto is_whole_path = [&](const auto* paths) {
        return paths->contains(replayed) && paths->at(replayed) == recorded;
    };
    const auto is_in_text = [&](const auto& path) {
        return boost::replace_all_copy(replayed, path.first, path.second) == recorded;
    };
    return is_whole_path(&typed_) || is_whole_path(&real_) || std::ranges::any_of(typed_, is_in_text) ||
           std::ranges::any_of(real_, is_in_text);
}

bool Renaming::explains(const fs::path& output, const graph::Json& sha256, const Whereabouts& whereabouts) const {
    if (is_gallery_file(output)) {
        recognise::Gallery gallery = recognise::read_gallery(output);
        const auto rename = [&](std::string& file) {
            if (real_.contains(file)) file = real_.at(file);
        };
        rename(gallery.recogniser.name);
        for (recognise::Entry& entry : gallery.entries) rename(entry.file);
        for (recognise::Miss& miss : gallery.misses) rename(miss.file);
        recognise::sort_by_file(gallery);
        return sha256 == graph::Json(files::sha256(to_bytes(gallery)));
    }
    const auto& [from, to] = whereabouts.move();
    if (output.extension() != ".csv" || from.empty()) return false;
    const std::string table = files::read_file(output);
    const auto was_spelt = [&](const fs::path& folder) {
        const std::string prefix = folder == "." ? "" : folder / "";
        return sha256 == graph::Json(files::sha256(boost::replace_all_copy(table, (to / "").string(), prefix)));
    };
    return was_spelt(from) || was_spelt(from.lexically_relative(whereabouts.then(".")));
}

}  // namespace unshimmer::cli
