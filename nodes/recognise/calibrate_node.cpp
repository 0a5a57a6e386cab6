#include "nodes/files/result_file.hpp"
#include "nodes/recognise/calibration.hpp"
#include "nodes/recognise/scene_sink.hpp"

namespace unshimmer::recognise {
namespace {

/// Measures every pair among the clips' most central faces and a gallery's, and writes the thresholds that `verify` and
/// `identify` take as their `calibration`. Faces of one name are one person, and all others are impostors.
struct Calibrate : SceneSink {
    static constexpr auto name = "calibrate";
    static constexpr auto help = "Measures the thresholds for each false-accept rate and each grade of blur.";

    files::ResultFile output{"path", "the calibration file to write"};
    OptionalPath gallery{"gallery", std::nullopt, "a gallery file, whose faces join the clips'", reads};
    Param<int> groups{"groups",
                      1,
                      {1, 64},
                      "draw impostors from a person's own one of this many groups of look-alikes, which is stricter"};

    Gallery pool;

    void setup(Call& /*call*/) {
        output.check();
        if (*gallery) pool = read_gallery(**gallery);
        if (!pool.entries.empty()) expect(**gallery, pool.recogniser);
    }

    Value finish(Call& call) {
        if (call.ending() == Ending::stopped) return {};
        const Gallery found = subjects(Choice::central, call);
        const std::size_t count = pool.entries.size() + found.entries.size();
        for (const Entry& entry : found.entries) {
            pool.entries.push_back(entry);
            // Fusing leaves a picture as it is, so its thresholds must hold for single frames too.
            if (entry.raw && !entry.generated)
                pool.entries.push_back({entry.name, entry.file, method, false, *entry.raw});
        }
        Calibration calibration = calibrate(pool.entries, groups);
        calibration.recogniser = found.recogniser;
        calibration.method = method;
        output.write([&](const std::string& /*path*/) { return to_json(calibration); });

        std::vector<Value> cells;
        cells.reserve(calibration.cells.size());
        for (const Cell& cell : calibration.cells) {
            cells.push_back(Value::record({{"worse_blur", calibration.blur_limits[cell.worse]},
                                           {"better_blur", calibration.blur_limits[cell.better]},
                                           {"impostor_pairs", cell.impostor_pairs},
                                           {"genuine_pairs", cell.genuine_pairs},
                                           {"lowest_far", ladder_rate(cell.thresholds.size() - 1)}}));
        }
        return provenance(pool).with({{"subjects", count}, {"missed", found.misses.size()}, {"cells", cells}});
    }
};

}  // namespace
UNSHIMMER_NODE(Calibrate)
}  // namespace unshimmer::recognise
