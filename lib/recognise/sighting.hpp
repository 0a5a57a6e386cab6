#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "lib/recognise/gallery/gallery.hpp"

namespace unshimmer::recognise {

struct Moment {
    std::int64_t frame = 0;
    double time_s = 0;
};

/// One track of a video, or one face in a picture.
struct Sighting {
    std::int64_t track = 0;
    Moment first, last, best;
    cv::Rect2f box;  ///< in the best frame
    double eye_distance_px = 0;
    int fused = 1;  ///< how many frames went into its still
    bool generated = false;
    std::optional<Signature> signature;
    std::optional<Signature> raw;  ///< the best frame before restoring, where that differs
    std::string reason;            ///< why it has no signature
};

/// Everyone who was seen in one picture or video.
struct Scene {
    std::string name;  ///< of the person that it is meant to show
    std::string file;
    cv::Size size;
    bool read = false;  ///< false if the file failed
    std::vector<Sighting> sightings;
    std::optional<int> stream;      ///< which of the file's video streams, if one was chosen
    std::string unread;             ///< why a part of the file was not seen, if one was not
    std::vector<Sighting> spoiled;  ///< the versions that `film` made of the sightings, under their tracks' numbers
    bool has_faces = false, has_generated_faces = false;  ///< whether or not their sightings were kept
};

/// How to tell a file's subject from bystanders.
enum class Choice {
    clear,   ///< only a face that is twice as wide as any other, or seen four times as long, and is not off to the side
    central  ///< the face nearest to the centre
};

/// Each scene's subject as an entry, with one more for each spoiled version; or as a miss that says why there is none.
Gallery subjects_of(const std::vector<Scene>& scenes, Choice choice, const std::string& method);

/// Why a scene with no sightings has none.
std::string why_empty(const Scene& scene);

}  // namespace unshimmer::recognise
