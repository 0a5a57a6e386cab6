#include "lib/recognise/sighting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lib/imaging/geometry.hpp"

namespace unshimmer::recognise {

namespace {

double frames_of(const Sighting& sighting) {
    return static_cast<double>(sighting.last.frame - sighting.first.frame + 1);
}

double prominence(const Sighting& sighting) { return sighting.box.area() * frames_of(sighting); }

/// Null if the choice would be a guess.
const Sighting* subject_of(const Scene& scene, Choice choice) {
    const auto off_centre = [&](const Sighting& sighting) {
        return cv::norm(imaging::centre_of(sighting.box) - imaging::centre_of(imaging::extent_of(scene.size)));
    };
    if (choice == Choice::central) return &*std::ranges::min_element(scene.sightings, {}, off_centre);

    constexpr double lead = 4;
    const Sighting& main = *std::ranges::max_element(scene.sightings, {}, prominence);
    const auto is_rival = [&](const Sighting& other) {
        const bool stays = lead * frames_of(other) > frames_of(main);
        return &other != &main &&
               (lead * prominence(other) > prominence(main) || (stays && off_centre(other) < off_centre(main)));
    };
    return std::ranges::any_of(scene.sightings, is_rival) ? nullptr : &main;
}

}  // namespace

std::string why_empty(const Scene& scene) { return scene.read ? "no face was found" : "it could not be read"; }

Gallery subjects_of(const std::vector<Scene>& scenes, Choice choice, const std::string& method) {
    Gallery gallery;
    for (const Scene& scene : scenes) {
        const auto miss = [&](const std::string& why) { gallery.misses.push_back({scene.name, scene.file, why}); };
        if (scene.sightings.empty()) {
            miss(why_empty(scene));
        } else if (const Sighting* subject = subject_of(scene, choice); subject == nullptr) {
            miss(
                fmt::format("it shows {} faces, and none is clearly its subject; crop it to one person, or give "
                            "--subject central",
                            scene.sightings.size()));
        } else if (!subject->signature) {
            miss(subject->reason);
        } else {
            const auto enter = [&](const Sighting& seen) {
                if (seen.track == subject->track && seen.signature)
                    gallery.entries.push_back(
                        {scene.name, scene.file, method, seen.generated, *seen.signature, seen.raw});
            };
            enter(*subject);
            std::ranges::for_each(scene.spoiled, enter);
        }
    }
    return gallery;
}

}  // namespace unshimmer::recognise
