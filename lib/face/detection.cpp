#include "lib/face/detection.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace unshimmer::face {

float size_of(const cv::Rect2f& box) { return std::sqrt(box.area()); }

float overlap(const cv::Rect2f& a, const cv::Rect2f& b) {
    const float shared = (a & b).area();
    return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

bool is_same_face(const cv::Rect2f& a, const cv::Rect2f& b) { return overlap(a, b) > 0.35F; }

Detection mapped(const cv::Matx23d& transform, const Detection& face) {
    const cv::Point2f centre = imaging::transformed(transform, imaging::centre_of(face.box));
    const cv::Point2f half(std::hypot(transform(0, 0), transform(0, 1)) * face.box.width / 2,
                           std::hypot(transform(1, 0), transform(1, 1)) * face.box.height / 2);
    return {{centre - half, centre + half}, imaging::transformed(transform, face.landmarks), face.score};
}

Detection mirrored(const Detection& face, int width) {
    Detection result = mapped({-1, 0, width - 1.0, 0, 1, 0}, face);
    std::swap(result.landmarks[0], result.landmarks[1]);
    std::swap(result.landmarks[3], result.landmarks[4]);
    return result;
}

std::vector<Detection> centred_in(const cv::Rect2f& region, std::vector<Detection> faces) {
    std::erase_if(faces, [&](const Detection& face) { return !region.contains(imaging::centre_of(face.box)); });
    return faces;
}

int slowness_of(double duration_s) {
    constexpr double ordinary_s = 0.1, longest_s = 10;
    return duration_s > ordinary_s ? cvCeil(std::min(duration_s, longest_s) / ordinary_s - 0.1) : 1;
}

Coordinates coordinates_of(const Detection& face) {
    Coordinates result(face.score, face.box.x, face.box.y, face.box.width, face.box.height);
    for (int i = 0; i < 5; ++i) {
        result[5 + 2 * i] = face.landmarks[i].x;
        result[6 + 2 * i] = face.landmarks[i].y;
    }
    return result;
}

Detection detection_at(const Coordinates& coordinates) {
    Detection face{.box = {coordinates[1], coordinates[2], coordinates[3], coordinates[4]}, .score = coordinates[0]};
    for (int i = 0; i < 5; ++i) face.landmarks[i] = {coordinates[5 + 2 * i], coordinates[6 + 2 * i]};
    return face;
}

std::vector<Detection> merged(std::vector<Detection> candidates) {
    struct Group {
        Detection best;
        Coordinates sum;
        float weight = 0;
    };
    std::ranges::stable_sort(candidates, std::greater(), &Detection::score);
    std::vector<Group> groups;
    for (const Detection& candidate : candidates) {
        auto group =
            std::ranges::find_if(groups, [&](const Group& g) { return is_same_face(g.best.box, candidate.box); });
        if (group == groups.end()) group = groups.insert(group, {candidate});
        const float weight = candidate.score * candidate.score;
        group->sum += coordinates_of(candidate) * weight;
        group->weight += weight;
    }
    std::vector<Detection> faces;
    for (const Group& group : groups) {
        faces.push_back(detection_at(group.sum / group.weight));
        faces.back().score = group.best.score;
    }
    return faces;
}

}  // namespace unshimmer::face
