#include "lib/media/picture/label.hpp"

#include <fmt/format.h>

#include "lib/media/picture/xmp.hpp"

namespace unshimmer::media {

namespace {

constexpr std::string_view label = "Contains generated pixels: faces were restored by a generative model in unshimmer.";

constexpr auto own_namespace = "urn:unshimmer:1:";
constexpr auto iptc_namespace = "http://iptc.org/std/Iptc4xmpExt/2008-02-29/";
constexpr auto source_type = "http://cv.iptc.org/newscodes/digitalsourcetype/compositeWithTrainedAlgorithmicMedia";

}  // namespace

bool is_labelled(std::string_view comment_or_xmp) { return comment_or_xmp.find(label) != std::string_view::npos; }

std::string labelled_comment(const std::string& comment) {
    return is_labelled(comment) ? comment : fmt::format("{}{}{}", comment, comment.empty() ? "" : "\n", label);
}

std::string labelled_xmp(const std::string& packet) {
    Xmp xmp(packet);
    xmp.erase({own_namespace});
    xmp.erase({.name = "DigitalSourceType"});  // in any namespace, so that no reader finds a camera's
    xmp.add({own_namespace, "Notice"}, "unshimmer", label);
    xmp.add({iptc_namespace, "DigitalSourceType"}, "Iptc4xmpExt", source_type);
    return xmp.packet();
}

}  // namespace unshimmer::media
