#include "lib/media/picture/xmp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace unshimmer::media {

namespace {

constexpr auto empty_xmp = R"(<x:xmpmeta xmlns:x="adobe:ns:meta/">)"
                           R"(<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/></x:xmpmeta>)";
constexpr auto properties = "*/* | */@*[local-name() != 'about']";

constexpr auto tiff = "http://ns.adobe.com/tiff/1.0/";
constexpr auto exif = "http://ns.adobe.com/exif/1.0/";
constexpr auto mwg = "http://www.metadataworkinggroup.com/schemas/regions/";
constexpr auto iptc = "http://iptc.org/std/Iptc4xmpExt/";
constexpr auto windows = "http://ns.microsoft.com/photo/1.2/t/Region#";

/// RDF writes a property as an element or as an attribute, and this file takes either for a `Property`.
using Property = pugi::xpath_node;

pugi::xpath_node_set named(pugi::xml_node below, const Xmp::Name& name, std::string_view condition = "true()") {
    const std::string test = fmt::format("[starts-with(local-name(), '{}')][starts-with(namespace-uri(), '{}')][{}]",
                                         name.name, name.space, condition);
    return below.select_nodes(fmt::format(".//*{0} | .//@*{0}", test).c_str());
}

Property field(const Property& structure, std::string_view name) {
    return named(structure.node(), {}, fmt::format("local-name() = '{}'", name)).first();
}

const char* text_of(const Property& property) {
    return property.attribute() ? property.attribute().value() : property.node().text().get();
}

void set(const Property& property, const auto& value) {
    const std::string text = fmt::to_string(value);
    property.attribute() ? property.attribute().set_value(text.c_str()) : property.node().text().set(text.c_str());
}

void erase_one(const Property& property) {
    property.attribute() ? property.parent().remove_attribute(property.attribute())
                         : property.parent().remove_child(property.node());
}

bool erase_all(pugi::xpath_node_set found) {
    found.sort(true);  // inner ones first, while they still exist
    std::ranges::for_each(found, erase_one);
    return !found.empty();
}

std::string printed(pugi::xml_node node) {
    std::ostringstream text;
    node.print(text, "", pugi::format_raw);
    return std::move(text).str();
}

/// A point in a picture whose sides are 1.
cv::Point2d turned(cv::Point2d point, const Orientation& turn) {
    if (turn.transposed) std::swap(point.x, point.y);
    return {turn.mirror_x ? 1 - point.x : point.x, turn.mirror_y ? 1 - point.y : point.y};
}

}  // namespace

Xmp::Xmp(std::string_view packet) {
    packet = packet.substr(0, packet.rfind('>') + 1);  // some writers end it with a null
    const auto descriptions = [&] {
        return document_.select_node("/*[1]/descendant-or-self::*[local-name() = 'RDF']");
    };
    was_read_ =
        document_.load_buffer(packet.data(), packet.size(), pugi::parse_default | pugi::parse_ws_pcdata_single) &&
        descriptions();
    if (!was_read_) document_.load_string(empty_xmp);
    descriptions_ = descriptions().node();
}

std::string Xmp::packet() const {
    if (!descriptions_.select_node(properties)) return {};
    return fmt::format("<?xpacket begin=\"\uFEFF\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>{}<?xpacket end=\"w\"?>",
                       printed(document_.document_element()));
}

void Xmp::add(const Name& name, std::string_view usual_prefix, std::string_view value) {
    const auto evaluated = [&](const std::string& expression) {
        return pugi::xpath_query(expression.c_str()).evaluate_string(descriptions_);
    };
    std::string prefix =
        evaluated(fmt::format("substring-before(name((.//* | .//@*)[namespace-uri() = '{}']), ':')", name.space));
    if (prefix.empty()) prefix = usual_prefix;

    erase_all(descriptions_.select_nodes("*[not(* | @*[local-name() != 'about'])]"));
    const std::string about = evaluated("*/@*[local-name() = 'about'][. != '']");  // one for the whole packet
    pugi::xml_node description = descriptions_.append_child("rdf:Description");
    const auto state = [&](const std::string& key, std::string_view text) {
        description.append_attribute(key.c_str()).set_value(text.data(), text.size());
    };
    state("rdf:about", about);
    state("xmlns:rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#");
    state("xmlns:" + prefix, name.space);
    state(fmt::format("{}:{}", prefix, name.name), value);
}

bool Xmp::erase(const Name& name) { return erase_all(named(descriptions_, name)); }

std::vector<std::string> Xmp::shrink_to(std::size_t bytes) {
    std::multimap<std::size_t, Property, std::greater<>> by_size;
    for (const Property& property : descriptions_.select_nodes(properties)) {
        const pugi::xml_attribute attribute = property.attribute();
        by_size.emplace(attribute ? fmt::formatted_size(" {}=''{}", attribute.name(), attribute.value())
                                  : printed(property.node()).size(),
                        property);
    }
    std::vector<std::string> names;
    std::size_t size = packet().size();
    for (const auto& [freed, property] : by_size) {
        if (size <= bytes) break;
        names.emplace_back(property.attribute() ? property.attribute().name() : property.node().name());
        erase_one(property);
        size -= std::min(size, freed);
    }
    return names;
}

void Xmp::state_upright(cv::Size size) {
    const std::pair<Name, int> values[] = {{{tiff, "Orientation"}, 1},
                                           {{tiff, "ImageWidth"}, size.width},
                                           {{tiff, "ImageLength"}, size.height},
                                           {{exif, "PixelXDimension"}, size.width},
                                           {{exif, "PixelYDimension"}, size.height}};
    for (const auto& [name, value] : values) {
        for (const Property& property : named(descriptions_, name)) set(property, value);
    }
    for (const Property& dimensions : named(descriptions_, {mwg, "AppliedToDimensions"})) {
        set(field(dimensions, "w"), size.width);
        set(field(dimensions, "h"), size.height);
    }
}

bool Xmp::turn_regions(const Orientation& turn) {
    bool erased = erase_pixel_regions();
    erased |= erase({iptc, "ImageRegion"});
    erased |= erase({"http://ns.acdsee.com/regions/"});

    for (const Property& area : named(descriptions_, {mwg, "Area"})) {
        const Property x = field(area, "x"), y = field(area, "y"), w = field(area, "w"), h = field(area, "h");
        cv::Point2d centre;
        std::istringstream(fmt::format("{} {}", text_of(x), text_of(y))) >> centre.x >> centre.y;
        set(x, fmt::format("{:.6f}", turned(centre, turn).x));
        set(y, fmt::format("{:.6f}", turned(centre, turn).y));
        if (!turn.transposed) continue;
        const std::string width = text_of(w);
        set(w, text_of(h));
        set(h, width);
    }
    for (const Property& rectangle : named(descriptions_, {windows, "Rectangle"})) {
        cv::Rect2d box;
        char comma = 0;
        std::istringstream(text_of(rectangle)) >> box.x >> comma >> box.y >> comma >> box.width >> comma >> box.height;
        box = {turned(box.tl(), turn), turned(box.br(), turn)};
        set(rectangle, fmt::format("{:.6f}, {:.6f}, {:.6f}, {:.6f}", box.x, box.y, box.width, box.height));
    }
    return !erased;
}

bool Xmp::erase_pixel_regions() {
    constexpr auto in_pixels =
        ".//*[local-name() = 'Area' or local-name() = 'RegionBoundary']"
        "[.//@* = 'pixel' or .//* = 'pixel']";
    bool erased = erase_all(named(descriptions_, {mwg, "Regions"}, in_pixels));
    erased |= erase_all(named(descriptions_, {iptc, "ImageRegion"}, in_pixels));
    erased |= erase({exif, "SubjectArea"});
    erased |= erase({exif, "SubjectLocation"});
    return erased;
}

}  // namespace unshimmer::media
