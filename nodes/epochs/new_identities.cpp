// Turns some of a batch's `picture`s into people who do not exist, with parts of another face in the batch. A teacher
// can describe anybody, so a recogniser then meets more people than its folder has. Held-out faces stay as they are.

#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/pairs/augment.hpp"

namespace unshimmer::pairs {
namespace {

constexpr std::uint64_t own_draws = 3;

struct NewIdentities {
    static constexpr auto name = "new-identities";
    static constexpr auto help = "Makes new people from parts of the faces in a batch.";

    Param<double> share{"share", 0.2, {0, 1}, "the share of the faces that become somebody new"};
    EachFace faces{needs("picture", "seed")};

    Face process(const Face& face, Call& call) const {
        Dice dice(mix_seed(face.get<std::uint64_t>("seed"), own_draws));
        if (face.get_or("held_out", false) || !dice.chance(share)) return face;
        const Value& batch = call.get(faces.in);
        const cv::Mat own = imaging::converted(face.image("picture"), CV_8UC3);
        const cv::Mat donor = imaging::converted(batch.at(dice.below(batch.size())).image("picture"), CV_8UC3);
        return face.with("picture", new_identity(own, imaging::resample(donor, own.size()), dice));
    }
};

}  // namespace

UNSHIMMER_NODE(NewIdentities)

}  // namespace unshimmer::pairs
