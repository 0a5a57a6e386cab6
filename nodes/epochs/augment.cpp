// Makes `clean`, the face that a network learns to give, from each `picture` of a batch. The face's own `seed` decides
// how, never the tick.

#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/pairs/augment.hpp"

namespace unshimmer::pairs {
namespace {

constexpr std::uint64_t own_draws = 1;

struct Augment {
    static constexpr auto name = "augment";
    static constexpr auto help = "Varies the framing, exposure and colour of each face that is trained on.";

    Param<int> size{"size", 128, {16, 1024}, "the side of the faces that are trained on", "px"};
    Param<double> amount{"amount", 1.0, {0, 2}, "how much to vary them; 0 does not even flip them"};
    EachFace faces{needs("picture", "seed"), adds("clean")};

    Face process(const Face& face) const {
        Dice dice(mix_seed(face.get<std::uint64_t>("seed"), own_draws));
        return face.with("clean", augmented(imaging::converted(face.image("picture"), CV_8UC3), size, amount, dice));
    }
};

}  // namespace

UNSHIMMER_NODE(Augment)

}  // namespace unshimmer::pairs
