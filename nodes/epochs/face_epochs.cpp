// The source of a training on faces. It looks through a folder once, and then gives a batch of aligned faces on each
// tick until the budget is spent. Which faces a step has, and the `seed` that later nodes draw from for each, follow
// from the run's seed and the step's index alone: so a resumed training equals an unbroken one.

#include <fmt/format.h>

#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "feed.hpp"
#include "kit/networks.hpp"
#include "lib/face/scan.hpp"
#include "lib/imaging/in_parallel.hpp"
#include "lib/media/inputs.hpp"
#include "lib/pairs/epochs.hpp"
#include "lib/pairs/portraits.hpp"
#include "lib/pairs/reading.hpp"
#include "survey.hpp"

namespace unshimmer::pairs {
namespace {

struct FaceEpochs {
    static constexpr auto name = "face-epochs";
    static constexpr auto help =
        "Gives a training shuffled batches of the faces in a folder, until its budget is spent.";

    Param<std::string> path{"path", required, "a folder of photographs, or a CSV list of them", reads};
    Param<int> size{"size", 128, {16, 1024}, "the side of the faces that are trained on", "px"};
    Param<bool> aligned{"aligned", false, "each picture is one face on the FFHQ template: detect nothing"};
    Param<std::string> model{"detector", face::default_detector, face::detector_help};
    Param<double> enlarge{"enlarge", 1.5, {1, 16}, "a face that must be enlarged more, to reach `size`, is left out"};
    Param<double> inside{"inside", 0.75, {0, 1}, "a face with a smaller share of its crop in the picture is left out"};
    Param<bool> balance{"balance", true, "draw the rarer skin tones more often"};
    Feed feed{12};
    Output faces{"faces", "faces", adds("picture", "file", "seed", "held_out")};

    std::optional<face::Detector> detector;
    std::vector<media::ClipFiles> files;
    std::vector<Portrait> trained, held_out;
    int too_small = 0, unfit = 0;

    void setup(Call& call) {
        feed.setup();
        if (aligned) return;
        const auto backend = network::backend_for("fp32");  // bf16 would give other crops on another processor
        detector.emplace(face::load_scan(model, backend));
        network::note_model(call, model, backend);
    }

    std::vector<Value> clips(Call& call) {
        files = feed.pictures_in(*path, call);
        return Feed::clips(path);
    }

    std::optional<Epochs> open(Call& call) {
        std::vector<std::string> names;
        std::vector<std::vector<Portrait>> found;
        Memory memory(feed.memory_bytes());
        const auto examine = [&](std::size_t i) -> Keep {
            return [&, i, got = harvest(files[i].path, detector, size, {enlarge, inside})]() mutable {
                too_small += got.too_small;
                unfit += got.unfit;
                if (got.portraits.empty()) return;
                for (Portrait& portrait : got.portraits) portrait.crop = memory.kept(portrait.crop);
                names.push_back(files[i].name);
                found.push_back(std::move(got.portraits));
            };
        };
        survey(files.size(), examine, call);
        detector.reset();
        if (call.cancelled()) return {};
        if (found.empty()) throw std::runtime_error("there is no face to train on" + shortfall());
        if (found.size() < files.size() / 2)
            call.warn(fmt::format("only {} of {} pictures have a face to train on{}", found.size(), files.size(),
                                  shortfall()));

        const std::vector<bool> is_held_out = held_out_of(names, feed.most_held_out());
        for (std::size_t i = 0; i < found.size(); ++i)
            std::ranges::move(found[i], std::back_inserter(is_held_out[i] ? held_out : trained));
        held_out.resize(std::min(held_out.size(), feed.most_held_out()));
        return Epochs(balance ? tone_weights(trained) : std::vector(trained.size(), 1.0), call.seed(-1));
    }

    std::string shortfall() const {
        std::string why;
        if (too_small > 0) {
            why += fmt::format("; faces too small for a size of {} px: {} (lower `size`, or raise `enlarge`)", *size,
                               too_small);
        }
        if (unfit > 0) why += fmt::format("; faces that are doubtful, turned away or cut off: {}", unfit);
        if (why.empty()) why = aligned ? "; leave out `aligned` for photographs" : "; set `aligned` for ready crops";
        return why;
    }

    bool next(std::optional<Epochs>& epochs, Call& call) {
        if (!epochs) return false;
        const std::vector<Sample> samples = feed.next(held_out.size(), call);
        const std::vector<const Portrait*> chosen = examples_for(samples, trained, held_out, *epochs);
        std::vector<Face> batch(samples.size());
        imaging::in_parallel(batch.size(), [&](std::size_t i) {
            batch[i] = Value::record({{"picture", chosen[i]->pixels()},
                                      {"file", chosen[i]->file.string()},
                                      {"seed", samples[i].seed},
                                      {"held_out", samples[i].held_out}});
        });
        call.set(faces, batch);
        return !batch.empty();
    }

    Value finish(Call&) const { return Value::record({{"trained_on", trained.size()}, {"held_out", held_out.size()}}); }
};

}  // namespace

UNSHIMMER_NODE(FaceEpochs)

}  // namespace unshimmer::pairs
