// The source of the detector's training. It reads a folder's `faces.json` and pictures once, and then gives a batch of
// scenes on each tick until the budget is spent. A step's scenes follow from the run's seed and the step's index alone:
// so a resumed training equals an unbroken one.

#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "feed.hpp"
#include "kit/networks.hpp"
#include "lib/face/scan.hpp"
#include "lib/imaging/in_parallel.hpp"
#include "lib/pairs/epochs.hpp"
#include "lib/pairs/mining.hpp"
#include "lib/pairs/reading.hpp"
#include "lib/pairs/scene.hpp"
#include "lib/pairs/targets.hpp"
#include "survey.hpp"

namespace unshimmer::pairs {
namespace {

struct SceneEpochs {
    static constexpr auto name = "scene-epochs";
    static constexpr auto help = "Gives the detector's training batches of labelled scenes, until its budget is spent.";

    Param<std::string> path{"path", required, "a folder of photographs, with their faces in its faces.json", reads};
    Param<std::optional<std::string>> portraits_path{
        "portraits", std::nullopt, "a labelled folder of portraits, to paste on pictures with no faces", reads};
    Param<double> rolled{"rolled", 0.2, {0, 1}, "the share of pictures that are rolled by up to 60 degrees"};
    Param<double> turned{"turned", 2.0, {1, 100}, "how much a profile is preferred to a frontal face"};
    Param<std::optional<std::string>> mine{"mine", std::nullopt,
                                           "a detector whose false faces are sought first, to be hard negatives"};
    Param<int> views{"views",
                     64,
                     {1, 10000},
                     "how many views of a photograph `mine` searches; of one with no face, "
                     "four times as many"};
    Feed feed{24};
    Output scenes{"scenes", "scenes", adds("image", "targets")};

    std::vector<Photograph> listed, portraits, trained, held_out, deserted;
    face::Scan scan;
    std::vector<HardNegative> hard_negatives;

    void setup(Call& call) {
        feed.setup();
        if (!*mine) return;
        const auto backend = network::backend_for("fp32");  // bf16 would give other scenes on another processor
        scan = face::load_scan(**mine, backend);
        network::note_model(call, **mine, backend);
    }

    std::vector<Value> clips(Call&) {
        listed = read_labels(*path);
        if (*portraits_path) portraits = read_labels(**portraits_path);
        for (const auto* some : {&listed, &portraits}) {
            for (const Photograph& photograph : *some) feed.protect(photograph.file);
        }
        return Feed::clips(path);
    }

    std::optional<Epochs> open(Call& call) {
        Memory memory(feed.memory_bytes());
        std::vector<Photograph> peopled;
        std::vector<std::string> names;
        for (Photograph& photograph : loaded(listed, memory, call)) {
            if (photograph.labels.empty()) {
                deserted.push_back(std::move(photograph));
            } else if (std::ranges::any_of(photograph.labels, &Label::is_sure)) {
                names.push_back(photograph.name);
                peopled.push_back(std::move(photograph));
            }
        }
        portraits = loaded(portraits, memory, call);
        if (call.cancelled()) return {};
        if (peopled.empty()) {
            throw std::runtime_error(
                "there is no face to train on: faces.json gives none, with a score of 0.8 or more, in a sound picture");
        }

        const std::vector<bool> is_held_out = held_out_of(names, feed.most_held_out());
        for (std::size_t i = 0; i < peopled.size(); ++i) (is_held_out[i] ? held_out : trained).push_back(peopled[i]);
        if (scan) {
            mine_in(trained, views, call);
            mine_in(deserted, 4 * views, call);
        }
        std::vector<double> weights(trained.size());
        std::ranges::transform(trained, weights.begin(), [&](const Photograph& one) { return weight_of(one, turned); });
        return Epochs(weights, call.seed(-1));
    }

    void mine_in(const std::vector<Photograph>& photographs, int views_each, Call& call) {
        const std::uint64_t seed = call.seed(-2);
        const auto examine = [&](std::size_t i) -> Keep {
            return [&, found = mine_hard_negatives(photographs[i], scan, views_each, mix_seed(seed, i))] {
                hard_negatives.insert(hard_negatives.end(), found.begin(), found.end());
            };
        };
        survey(photographs.size(), examine, call);
    }

    bool next(std::optional<Epochs>& epochs, Call& call) {
        if (!epochs) return false;
        const std::vector<Sample> samples = feed.next(held_out.size(), call);
        const std::vector<const Photograph*> chosen = examples_for(samples, trained, held_out, *epochs);
        std::vector<Value> batch(samples.size());
        imaging::in_parallel(batch.size(), [&](std::size_t i) {
            // A held-out scene is its photograph alone, as the props are trained on.
            const Props props =
                samples[i].held_out ? Props{} : Props{deserted, portraits, rolled, turned, hard_negatives};
            Dice dice(samples[i].seed);
            const Scene scene = draw_scene(*chosen[i], props, dice);
            batch[i] =
                Value::record({{"image", scene.image}, {"targets", cv::Mat(cell_targets(scene.labels, scene_side))}});
        });
        call.set(scenes, batch);
        return !batch.empty();
    }

    Value finish(Call&) const {
        return Value::record({{"trained_on", trained.size() + deserted.size() + portraits.size()},
                              {"held_out", held_out.size()},
                              {"hard_negatives", hard_negatives.size()}});
    }
};

}  // namespace

UNSHIMMER_NODE(SceneEpochs)

}  // namespace unshimmer::pairs
