#pragma once

#include <opencv2/core/types.hpp>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "lib/media/picture/orientation.hpp"

namespace unshimmer::media {

/// An XMP packet, edited as XML. Exiv2's own model would change the namespaces that it does not know, and it keeps
/// one table of prefixes for all the files that a process reads.
class Xmp {
public:
    /// Matches the properties whose namespace and name start so, whatever prefix a file gives them.
    struct Name {
        std::string_view space;
        std::string_view name;
    };

    /// Empty if `packet` is no XMP.
    explicit Xmp(std::string_view packet);

    bool was_read() const { return was_read_; }

    /// Without padding, and empty if there is no property.
    std::string packet() const;

    /// Adds a property under the prefix that its namespace already has, since some readers fail on a second one.
    void add(const Name& name, std::string_view usual_prefix, std::string_view value);

    /// Returns whether there was such a property.
    bool erase(const Name& name);

    /// Erases the largest properties until the packet has at most this many bytes, and returns their names.
    std::vector<std::string> shrink_to(std::size_t bytes);

    /// Sets the orientation and the sizes that it has.
    void state_upright(cv::Size size);

    /// Turns the regions of the Metadata Working Group and of Windows, which refer to the pixels as they were stored.
    /// Returns false if it had to erase regions of another kind.
    bool turn_regions(const Orientation& turn);

    /// Erases the regions that are measured in pixels, and returns whether there were any.
    bool erase_pixel_regions();

private:
    pugi::xml_document document_;
    pugi::xml_node descriptions_;  ///< the rdf:RDF element
    bool was_read_ = false;
};

}  // namespace unshimmer::media
