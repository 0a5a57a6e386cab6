#pragma once

#include "lib/media/picture/picture.hpp"
#include "tests/lib/media/support.hpp"

namespace unshimmer::test {

inline std::string little_endian(std::size_t number, int bytes) {
    return {reinterpret_cast<const char*>(&number), std::size_t(bytes)};
}

/// A TIFF structure with 16-bit tags, and `data` at offset 8.
inline std::string tiff(const std::vector<std::pair<int, int>>& tags, const std::string& data = "") {
    std::string bytes =
        std::string("II*\0", 4) + little_endian(8 + data.size(), 4) + data + little_endian(tags.size(), 2);
    for (const auto& [tag, value] : tags) {
        bytes += little_endian(tag, 2) + little_endian(3, 2) + little_endian(1, 4) + little_endian(value, 4);
    }
    return bytes + little_endian(0, 4);
}

/// An XMP packet with these properties.
inline std::string xmp(const std::string& elements, const std::string& attributes = "") {
    return "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"
           "<rdf:Description rdf:about='' xmlns:dc='http://purl.org/dc/elements/1.1/' "
           "xmlns:tiff='http://ns.adobe.com/tiff/1.0/' " +
           attributes + ">" + elements + "</rdf:Description></rdf:RDF></x:xmpmeta>";
}

class PictureFile : public MediaTest {
protected:
    std::string bytes(const std::string& name) const { return read_file(folder / name); }
    media::Picture read(const std::string& name) { return media::read_picture(folder / name, warn); }

    media::Picture through(const std::string& name, const media::Picture& picture) {
        folder.write(name, media::encode_picture(name, picture, {.lossless = true}, warn));
        return read(name);
    }
};

}  // namespace unshimmer::test
