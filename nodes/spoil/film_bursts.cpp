// Films a square of each photograph through simulated air, a camera and a codec, and fuses the frames, for the
// sharpening filter to learn from. It keeps each `take` until the source has done with it, and varies it each time.

#include <map>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "lib/fusion/filter_input.hpp"
#include "lib/imaging/in_parallel.hpp"
#include "lib/pairs/burst.hpp"

namespace unshimmer::pairs {
namespace {

struct FilmBursts {
    static constexpr auto name = "film-bursts";
    static constexpr auto help = "Films and fuses each photograph, to make a training pair for the sharpening filter.";

    Param<int> size{"size", 128, {32, 1024}, "the side of the pictures that are trained on; a multiple of 16", "px"};
    Input photographs{"photographs", "photographs", needs("picture", "take", "take_seed", "oldest_take", "seed")};
    Output bursts{"bursts", "bursts", adds("planes", "change")};

    using Takes = std::map<std::int64_t, FusedPair>;

    static Takes open(Call&) { return {}; }

    void process(Takes& takes, Call& call) const {
        std::vector<Value> batch = call.get(photographs).items();
        takes.erase(takes.begin(), takes.lower_bound(batch.at(0).get<std::int64_t>("oldest_take")));
        std::vector<Value> unfilmed;
        for (const Value& one : batch) {
            if (takes.try_emplace(one.get<std::int64_t>("take")).second) unfilmed.push_back(one);
        }
        imaging::in_parallel(unfilmed.size(), [&](std::size_t i) {
            Dice dice(unfilmed[i].get<std::uint64_t>("take_seed"));
            takes.at(unfilmed[i].get<std::int64_t>("take")) = filmed_burst(unfilmed[i].image("picture"), size, dice);
        });
        imaging::in_parallel(batch.size(), [&](std::size_t i) {
            Dice dice(batch[i].get<std::uint64_t>("seed"));
            const FusedPair pair = varied(takes.at(batch[i].get<std::int64_t>("take")), dice);
            batch[i] = Value::record({{"planes", fusion::filter_planes(pair.fused, pair.evidence)},
                                      {"change", fusion::luma_and_colour(pair.clean - pair.fused)}});
        });
        call.set(bursts, batch);
    }
};

}  // namespace

UNSHIMMER_NODE(FilmBursts)

}  // namespace unshimmer::pairs
