#pragma once

#include <unshimmer/call.hpp>
#include <unshimmer/opencv.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/media/picture/label.hpp"
#include "lib/media/picture/picture.hpp"

/// A face's pictures as the bytes of files. Each carries the label if its own pixels are generated.
namespace unshimmer::face {

/// `name` gives the format.
inline std::string picture_file(const std::string& name, const cv::Mat& image, int bits, bool generated, Call& call) {
    media::Picture picture{imaging::converted(image, CV_MAKETYPE(bits > 8 ? CV_16U : CV_8U, image.channels()))};
    if (generated) picture.metadata.xmp = media::labelled_xmp("");
    return media::encode_picture(name, picture, {}, [&](const std::string& message) { call.warn(message); });
}

inline std::string png_of(const Face& face, const cv::Mat& image, bool generated, Call& call) {
    return picture_file("face.png", image, face.get_or("bits", 8), generated, call);
}

inline std::string crop_png(const Face& face, Call& call) {
    return png_of(face, imaging::checked_crop(face.image("crop")), is_generated(face), call);
}

inline std::string raw_png(const Face& face, Call& call) {
    return png_of(face, face.image("raw"), face.get_or("raw_generated", false), call);
}

/// On a fixed scale from black to white.
inline std::string spread_png(const Face& face, Call& call) {
    return png_of(face, face.image("spread") / imaging::white_spread, false, call);
}

}  // namespace unshimmer::face
