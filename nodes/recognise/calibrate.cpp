#include "lib/recognise/calibration/calibrate.hpp"
#include "kit/result_file.hpp"
#include "lib/recognise/calibration/calibration_file.hpp"
#include "scene_sink.hpp"

namespace unshimmer::recognise {
namespace {

/// Measures every pair among the clips' most central faces and a gallery's, and writes the file that `verify` and
/// `identify` take as their `calibration`. Faces of one name are one person, and all others are impostors.
struct Calibrate : SceneSink {
    static constexpr auto name = "calibrate";
    static constexpr auto help = "Measures what a recogniser's scores mean, for strangers and for one person.";

    files::ResultFile output{"path", "the calibration file to write"};
    OptionalPath gallery{"gallery", std::nullopt, "a gallery file, whose faces join the clips'", reads};
    Param<int> groups{
        "groups",
        16,
        {1, 64},
        "draw strangers from a person's own one of up to this many groups of look-alikes, which is stricter"};

    Gallery pool;

    void setup(Call& /*call*/) {
        output.check();
        if (*gallery) pool = read_gallery(**gallery);
        if (!pool.entries.empty()) expect(**gallery, pool.recogniser);
    }

    Value finish(Call& call) {
        if (call.ending() == Ending::stopped) return {};
        const Gallery found = subjects(Choice::central, call);
        pool.entries.insert(pool.entries.end(), found.entries.begin(), found.entries.end());
        CohortCalibration calibration = calibrate(pool.entries, groups);
        calibration.recogniser = found.recogniser;
        output.write([&](const std::string& /*path*/) { return to_json(calibration); });
        return provenance(pool).with({{"subjects", pool.entries.size()},
                                      {"missed", found.misses.size()},
                                      {"impostor_pairs", calibration.stranger_pairs},
                                      {"lowest_far", calibration.lowest_far()},
                                      {"genuine_people", calibration.genuine_people},
                                      {"lowest_miss", calibration.genuine.empty() ? NAN : calibration.lowest_miss()}});
    }
};

}  // namespace
UNSHIMMER_NODE(Calibrate)
}  // namespace unshimmer::recognise
