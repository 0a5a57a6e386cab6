#include <fmt/format.h>

#include <set>

#include "lib/files/address.hpp"
#include "lib/recognise/gallery/change.hpp"
#include "scene_sink.hpp"

namespace unshimmer::recognise {
namespace {

std::string absolute_name(const std::string& file) {
    const std::filesystem::path absolute = std::filesystem::absolute(file);
    std::error_code unreachable;
    const std::filesystem::path real = std::filesystem::weakly_canonical(absolute, unreachable);
    return unreachable ? absolute.lexically_normal() : real;
}

/// Writes each clip's subject into a gallery file, once the whole run is done. A clip with no clear subject is recorded
/// as a miss. Files are recorded by their absolute paths, by which `append` knows one that is enrolled again.
struct Enrol : SceneSink {
    static constexpr auto name = "enrol";
    static constexpr auto help = "Writes each clip's subject into a gallery file.";

    Param<std::string> path{"path", required, "the gallery file to write", writes};
    Param<bool> append{"append", false, "add to the gallery, if it is there"};
    Param<bool> overwrite{"overwrite", false, "replace the gallery, if it is there"};
    Param<std::string> subject{"subject", "clear", one_of("clear", "central"),
                               "which of several faces to take: only one that stands out, or the most central"};
    Param<bool> allow_empty{"allow_empty", false, "write the gallery even if no clip has a usable face"};

    /// The gallery's size, when it was last read or written.
    std::size_t entries = 0, people = 0;

    std::set<std::string> not_files;  ///< the names of the clips that a program supplied

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the engine calls a node's own members
    std::size_t open(Call& call) {
        if (!call.clip().has("path")) not_files.insert(call.clip().get<std::string>("name"));
        return SceneSink::open(call);
    }

    std::string recorded_name(const std::string& file) const {
        return not_files.contains(file) || files::is_address(file) ? file : absolute_name(file);
    }

    files::Existing existing() const {
        return append || overwrite ? files::Existing::replace : files::Existing::refuse;
    }

    Gallery present() const { return append && std::filesystem::exists(*path) ? read_gallery(*path) : Gallery(); }

    void count(const Gallery& gallery) {
        std::set<std::string_view> names;
        for (const Entry& entry : gallery.entries) names.insert(entry.name);
        entries = gallery.entries.size();
        people = names.size();
    }

    void setup(Call& /*call*/) {
        files::check_output(*path, existing());
        const Gallery gallery = present();
        if (!gallery.entries.empty()) expect(path, gallery.recogniser);
        count(gallery);
    }

    void save(Gallery found, Call& call) {
        for (Entry& entry : found.entries) entry.file = recorded_name(entry.file);
        for (Miss& miss : found.misses) miss.file = recorded_name(miss.file);
        std::vector<std::string> notices;
        write_gallery(*path, existing(), [&] {
            Gallery gallery = present();  // another run may have changed it since `setup`
            if (!gallery.entries.empty() && !found.entries.empty())
                check_recogniser(*path, gallery.recogniser, found.recogniser);
            notices = recognise::append(gallery, std::move(found));
            count(gallery);
            return gallery;
        });
        for (const std::string& notice : notices) call.warn(notice);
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
        if (write) save(std::move(found), call);
        return summary.with({{"written", write}, {"entries", entries}, {"people", people}});
    }
};

}  // namespace
UNSHIMMER_NODE(Enrol)
}  // namespace unshimmer::recognise
