#include <fmt/format.h>

#include <set>

#include "lib/files/file.hpp"
#include "scene_sink.hpp"

namespace unshimmer::recognise {
namespace {

/// Writes each clip's subject into a gallery file, once the whole run is done. A clip with no clear subject is recorded
/// as a miss. Files are recorded by their absolute paths, so enrolling one again replaces it.
struct Enrol : SceneSink {
    static constexpr auto name = "enrol";
    static constexpr auto help = "Writes each clip's subject into a gallery file.";

    Param<std::string> path{"path", required, "the gallery file to write", writes};
    Param<bool> append{"append", false, "add to the gallery, if it is there"};
    Param<bool> overwrite{"overwrite", false, "replace the gallery, if it is there"};
    Param<std::string> subject{"subject", "clear", one_of("clear", "central"),
                               "which of several faces to take: only one that stands out, or the most central"};
    Param<bool> allow_empty{"allow_empty", false, "write the gallery even if no clip has a usable face"};

    Gallery gallery;

    files::Existing existing() const {
        return append || overwrite ? files::Existing::replace : files::Existing::refuse;
    }

    void setup(Call& /*call*/) {
        files::check_output(*path, existing());
        if (append && std::filesystem::exists(*path)) gallery = read_gallery(*path);
        if (!gallery.entries.empty()) expect(path, gallery.recogniser);
    }

    void warn_of_bystanders(const Gallery& found, Call& call) const {
        std::set<std::string_view> missed;
        for (const Miss& miss : found.misses) missed.insert(miss.file);
        for (const Scene& scene : scenes()) {
            if (scene.sightings.size() < 2 || missed.contains(scene.file)) continue;
            call.warn(fmt::format("{}: it shows {} faces, and the {} one was taken for its subject", scene.file,
                                  scene.sightings.size(), *subject == "clear" ? "largest" : "most central"));
        }
    }

    Value finish(Call& call) {
        if (call.ending() == Ending::stopped) return {};
        Gallery found = subjects(*subject == "clear" ? Choice::clear : Choice::central, call);
        warn_of_bystanders(found, call);
        std::vector<Value> missed;
        missed.reserve(found.misses.size());
        for (const Miss& miss : found.misses)
            missed.push_back(Value::record({{"file", miss.file}, {"reason", miss.reason}}));
        const Value summary = provenance().with({{"enrolled", found.entries.size()}, {"missed", missed}});

        const bool write = allow_empty || !found.entries.empty();
        if (write) {
            for (Entry& entry : found.entries) entry.file = std::filesystem::weakly_canonical(entry.file);
            for (Miss& miss : found.misses) miss.file = std::filesystem::weakly_canonical(miss.file);
            gallery.recogniser = found.recogniser;
            recognise::append(gallery, std::move(found));
            files::write_file(*path, to_bytes(gallery), existing());
        }
        std::set<std::string_view> people;
        for (const Entry& entry : gallery.entries) people.insert(entry.name);
        return summary.with({{"written", write}, {"entries", gallery.entries.size()}, {"people", people.size()}});
    }
};

}  // namespace
UNSHIMMER_NODE(Enrol)
}  // namespace unshimmer::recognise
