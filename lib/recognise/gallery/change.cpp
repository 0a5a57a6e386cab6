#include "lib/recognise/gallery/change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "lib/files/text.hpp"

namespace unshimmer::recognise {

namespace {

struct Fate {
    bool stays = false;
    std::string notice;
};

/// What becomes of an entry whose file was enrolled again, and gave these entries.
Fate fate_of(const Entry& old, std::span<const Entry* const> fresh) {
    if (fresh.empty()) return {true, fmt::format("`{}` keeps the face that was enrolled from it", old.name)};
    const bool same_name = std::ranges::count(fresh, old.name, &Entry::name) > 0;
    const bool same_picture = std::ranges::any_of(
        fresh, [&](const Entry* entry) { return score(entry->signature, old.signature) >= same_picture_score; });
    if (same_name && same_picture) return {};
    if (same_name) return {false, fmt::format("its face has changed, and replaces the one that `{}` had", old.name)};
    const std::string& name = fresh.front()->name;
    if (same_picture) return {false, fmt::format("was enrolled as `{}`, and is now called `{}`", old.name, name)};
    return {true, fmt::format("showed `{0}`, and now shows `{1}`; `{0}` stays too, until `unshimmer gallery remove`",
                              old.name, name)};
}

}  // namespace

void write_gallery(const std::filesystem::path& path, files::Existing existing, const std::function<Gallery()>& make) {
    files::OutputFile file(path, existing, files::Content::people);
    file.write(to_bytes(make()));
    file.commit();
}

std::vector<std::string> append(Gallery& gallery, Gallery newer) {
    std::unordered_map<std::string, std::vector<const Entry*>> fresh;  // by file
    for (const Entry& entry : newer.entries) fresh[entry.file].push_back(&entry);
    for (const Miss& miss : newer.misses) fresh.try_emplace(miss.file);

    std::vector<std::string> notices;
    std::vector<Entry> entries;
    std::unordered_set<std::string> kept_files;
    for (Entry& old : gallery.entries) {
        if (const auto again = fresh.find(old.file); again != fresh.end()) {
            const auto [stays, notice] = fate_of(old, again->second);
            if (!notice.empty()) notices.push_back(files::printable(old.file + ": " + notice));
            if (!stays) continue;
            // Whoever opens that path must not take its new face for this person's.
            if (!again->second.empty()) old.file += " (replaced)";
            kept_files.insert(old.file);
        }
        entries.push_back(std::move(old));
    }
    std::erase_if(gallery.misses, [&](const Miss& miss) { return fresh.contains(miss.file); });
    std::erase_if(newer.misses, [&](const Miss& miss) { return kept_files.contains(miss.file); });

    if (entries.empty() || !newer.entries.empty()) gallery.recogniser = newer.recogniser;
    gallery.entries = std::move(entries);
    std::ranges::move(newer.entries, std::back_inserter(gallery.entries));
    std::ranges::move(newer.misses, std::back_inserter(gallery.misses));
    sort_by_file(gallery);
    return notices;
}

void remove_person(Gallery& gallery, const std::string& name) {
    const auto is_theirs = [&](const auto& item) { return item.name == name; };
    std::erase_if(gallery.entries, is_theirs);
    std::erase_if(gallery.misses, is_theirs);
}

}  // namespace unshimmer::recognise
