#include "lib/pairs/mining.hpp"

#include <algorithm>
#include <unshimmer/seed.hpp>

namespace unshimmer::pairs {
namespace {

constexpr float least_score = 0.4F;

/// The surest face that is not labelled. One that the scene's edge cuts may be real, with its label outside.
std::optional<face::Detection> false_face_in(const Scene& scene, const face::Scan& scan) {
    const cv::Rect2f whole(0, 0, scene_side, scene_side);
    for (const face::Detection& found : face::merged(scan(scene.image))) {
        if (found.score < least_score) break;
        const auto is_it = [&](const Label& label) { return face::overlap(label.face.box, found.box) > 0.1F; };
        const bool is_cut = (found.box & whole).area() < 0.8F * found.box.area();
        if (!is_cut && std::ranges::none_of(scene.labels, is_it)) return found;
    }
    return {};
}

}  // namespace

std::vector<HardNegative> mine_hard_negatives(const Photograph& photograph, const face::Scan& scan, int views,
                                              std::uint64_t seed) {
    Photograph decoded = photograph;
    decoded.kept = picture_of(photograph);
    std::vector<HardNegative> found;
    for (int view = 0; view < views; ++view) {
        const std::uint64_t view_seed = mix_seed(seed, view);
        if (const auto face = false_face_in(draw_background(decoded, view_seed), scan))
            found.push_back({&photograph, view_seed, imaging::centre_of(face->box)});
    }
    return found;
}

}  // namespace unshimmer::pairs
