// Makes `crop`, the face that a restorer is given, from each `clean` one of a batch, and names its `degradation`. The
// face's own `seed` decides how, never the tick. The `range` mix, for a recogniser, has a few crops that show nobody:
// their `clean` becomes black.

#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/pairs/spoil.hpp"

namespace unshimmer::pairs {
namespace {

constexpr std::uint64_t own_draws = 2;

Choices kinds() {
    return one_of("mix", "elastic", "turbulence", "averaged", "filmed", "mild", "recorded", "lttgan", "atddpm", "blind",
                  "range", "deconvolved", "still", "damaged");
}

struct Spoil {
    static constexpr auto name = "spoil";
    static constexpr auto help = "Degrades each clean face at random, to make the pairs that a network learns from.";

    Param<std::string> kind{"kind", "mix", kinds(), "the kind of degradation"};
    Param<std::optional<std::string>> scored_on{"scored_on", std::nullopt, kinds(),
                                                "the kind for held-out faces, if it is another"};
    Param<double> filmed{
        "filmed", usual_filmed_share, {0, 0.25}, "the share of the mix that `turbulence` films and `fuse` fuses"};
    EachFace faces{needs("clean", "seed"), adds("crop", "degradation")};

    std::optional<Spoiler> spoiler;

    void setup(Call&) { spoiler.emplace(filmed); }

    Face process(const Face& face) const {
        Dice dice(mix_seed(face.get<std::uint64_t>("seed"), own_draws));
        std::string chosen = face.get_or("held_out", false) ? scored_on->value_or(kind) : *kind;
        if (chosen == "mix") chosen = spoiler.value().draw_kind(dice);
        if (chosen == "range") chosen = spoiler.value().draw_kind_for_range(dice);
        const cv::Mat clean = imaging::converted(face.image("clean"), CV_8UC3);
        const Face pair = face.with({{"crop", spoiler.value()(clean, chosen, dice)}, {"degradation", chosen}});
        return chosen == "no-face" ? pair.with("clean", cv::Mat(cv::Mat::zeros(clean.size(), CV_8UC3))) : pair;
    }
};

}  // namespace

UNSHIMMER_NODE(Spoil)

}  // namespace unshimmer::pairs
