#include <fmt/format.h>

#include <unshimmer/plugin.hpp>

#include "kit/embedding_value.hpp"
#include "lib/recognise/gallery/gallery.hpp"

namespace unshimmer::recognise {
namespace {

/// Plays a gallery file back as clips of one face each, as they were when they were enrolled. So probes are described
/// once, perhaps on many machines, and then evaluated or calibrated on in moments.
struct ReadGallery {
    static constexpr auto name = "read-gallery";
    static constexpr auto help = "Gives the faces of a gallery file, a clip for each.";

    Param<std::string> path{"path", required, "the gallery file", reads};
    Param<std::optional<std::string>> method{"method", std::nullopt, "refuse faces that came through another restorer"};
    Param<bool> mixed{"mixed", false, "take faces of every method after all"};
    Output faces{"faces", "faces", adds("embedding", "raw_embedding", "generated", "status", "reason")};

    Gallery gallery;

    void setup(Call& /*call*/) {
        gallery = read_gallery(*path);
        for (const Entry& entry : gallery.entries) {
            if (mixed || entry.method == method->value_or(entry.method)) continue;
            throw std::runtime_error(
                fmt::format("{}: was enrolled with --method {}, and this run uses {}; name the same one", *path,
                            entry.method, **method));
        }
    }

    std::vector<Value> clips(Call& /*call*/) const {
        std::vector<Value> all;
        const auto add = [&](const auto& item) {
            all.push_back(Value::record({{"name", item.file}, {"subject", item.name}, {"index", all.size()}}));
        };
        std::ranges::for_each(gallery.entries, add);
        std::ranges::for_each(gallery.misses, add);
        return all;
    }

    /// The face that is still to be given.
    Face open(Call& call) const {
        const auto index = call.clip().get<std::size_t>("index");
        if (index >= gallery.entries.size()) {
            return Value::record(
                {{"status", "missed"}, {"reason", gallery.misses[index - gallery.entries.size()].reason}});
        }
        const Entry& entry = gallery.entries[index];
        return Value::record({{"embedding", embedding_value(entry.signature, gallery.recogniser)},
                              {"raw_embedding", embedding_value(entry.face(Faces::raw), gallery.recogniser)},
                              {"generated", entry.generated}});
    }

    bool next(Face& face, Call& call) const {
        if (face.is_nothing()) return false;
        call.set(faces, Value::list({std::exchange(face, {})}));
        return true;
    }
};

}  // namespace
UNSHIMMER_NODE(ReadGallery)
}  // namespace unshimmer::recognise
