// A source for a training that needs no faces and no labels. On each tick it gives a batch of whole photographs, until
// the budget is spent. Each comes with a `take`, which names one filming of it. Filming costs far more than a step
// does, so a take comes about `reuse` times, over a stretch of the training, for the next node to keep. A step's
// examples follow from the run's seed and the step's index alone.

#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "feed.hpp"
#include "lib/pairs/dice.hpp"
#include "lib/pairs/labels.hpp"
#include "lib/pairs/reading.hpp"
#include "survey.hpp"

namespace unshimmer::pairs {
namespace {

struct PhotographEpochs {
    static constexpr auto name = "photograph-epochs";
    static constexpr auto help = "Gives a training batches of whole photographs, until its budget is spent.";

    Param<std::string> path{"path", required, "a folder of sharp photographs, or a CSV list of them", reads};
    Param<int> reuse{"reuse", 20, {1, 1e6}, "how many times a take comes, on average"};
    Param<int> takes{"takes", 1024, {1, 1e6}, "how many takes are in use at a time"};
    Feed feed{8};
    Output photographs{"photographs", "photographs",
                       adds("picture", "take", "take_seed", "oldest_take", "seed", "held_out")};

    std::vector<Photograph> listed, trained, held_out;

    void setup(Call&) { feed.setup(); }

    std::vector<Value> clips(Call& call) {
        for (const media::ClipFiles& file : feed.pictures_in(*path, call)) listed.push_back({file.name, file.path});
        return Feed::clips(path);
    }

    std::optional<Epochs> open(Call& call) {
        Memory memory(feed.memory_bytes());
        const std::vector<Photograph> sound = loaded(listed, memory, call);
        if (call.cancelled()) return {};
        if (sound.empty()) throw std::runtime_error("there is no sound picture to train on");
        std::vector<std::string> names(sound.size());
        std::ranges::transform(sound, names.begin(), &Photograph::name);
        const std::vector<bool> is_held_out = held_out_of(names, feed.most_held_out());
        for (std::size_t i = 0; i < sound.size(); ++i) (is_held_out[i] ? held_out : trained).push_back(sound[i]);
        return Epochs(std::vector(trained.size(), 1.0), call.seed(-1));
    }

    bool next(std::optional<Epochs>& epochs, Call& call) {
        if (!epochs) return false;
        std::vector<Value> batch;
        for (const Sample& sample : feed.next(held_out.size(), call)) {
            const std::int64_t oldest = sample.held_out ? 0 : sample.number / reuse;
            const std::int64_t take = oldest + std::int64_t(Dice(mix_seed(sample.seed, 1)).below(takes));
            const Photograph& photograph = sample.held_out ? held_out[sample.number] : trained[epochs->at(take)];
            batch.push_back(
                Value::record({{"picture", photograph.kept.empty() ? read_rgb(photograph.file) : photograph.kept},
                               {"take", sample.held_out ? -1 - sample.number : take},
                               {"take_seed", sample.held_out ? sample.seed : portable(call.seed(-2 - take))},
                               {"oldest_take", oldest},
                               {"seed", sample.seed},
                               {"held_out", sample.held_out}}));
        }
        call.set(photographs, batch);
        return !batch.empty();
    }

    Value finish(Call&) const { return Value::record({{"trained_on", trained.size()}, {"held_out", held_out.size()}}); }
};

}  // namespace

UNSHIMMER_NODE(PhotographEpochs)

}  // namespace unshimmer::pairs
