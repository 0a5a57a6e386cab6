#include "lib/media/picture/label.hpp"

#include <fmt/format.h>

namespace unshimmer::media {

namespace {

constexpr std::string_view label = "Contains generated pixels: faces were restored by a generative model in unshimmer.";

constexpr std::string_view end_of_descriptions = "</rdf:RDF>";
constexpr auto empty_xmp =
    R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
    R"(</rdf:RDF></x:xmpmeta>)";
constexpr auto source_type =
    R"( xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" Iptc4xmpExt:DigitalSourceType=)"
    R"("http://cv.iptc.org/newscodes/digitalsourcetype/compositeWithTrainedAlgorithmicMedia")";

}  // namespace

bool is_labelled(std::string_view comment_or_xmp) { return comment_or_xmp.find(label) != std::string_view::npos; }

std::string labelled_comment(const std::string& comment) {
    return is_labelled(comment) ? comment : fmt::format("{}{}{}", comment, comment.empty() ? "" : "\n", label);
}

std::string labelled_xmp(std::string xmp) {
    if (is_labelled(xmp)) return xmp;
    if (xmp.find(end_of_descriptions) == std::string::npos) xmp = empty_xmp;
    const bool has_type = xmp.find(":DigitalSourceType") != std::string::npos;  // a property may stand only once
    return xmp.insert(xmp.rfind(end_of_descriptions),
                      fmt::format(R"(<rdf:Description rdf:about="" xmlns:unshimmer="urn:unshimmer:1:" )"
                                  R"(unshimmer:Notice="{}"{}/>)",
                                  label, has_type ? "" : source_type));
}

}  // namespace unshimmer::media
