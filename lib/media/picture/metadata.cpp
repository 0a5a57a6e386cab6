#include "lib/media/picture/metadata.hpp"

#include "lib/media/picture/embedded.hpp"
#include "lib/media/picture/label.hpp"
#include "lib/media/picture/xmp.hpp"

namespace unshimmer::media {

using namespace std::string_view_literals;

namespace {

/// Parts of a file that no output carries, by the signature that each starts with.
constexpr std::pair<std::string_view, const char*> attachments[] = {
    {"MPF\0II*\0"sv, "the attached pictures (MPF)"},
    {"MPF\0MM\0*"sv, "the attached pictures (MPF)"},
    {"ftypmp42", "the motion clip"},
    {"ftypisom", "the motion clip"},
    {"http://ns.adobe.com/xmp/extension/", "the extended XMP"},
    {"jumdc2pa", "the content credentials (C2PA)"},
    {"Adobe Photoshop Document Data Block", "the Photoshop layers"},
};

/// XMP that describes such a part, by the start of its namespace and of its name.
constexpr std::pair<Xmp::Name, const char*> pointers[] = {
    {{"http://ns.google.com/photos/1.0/camera/", "MicroVideo"}, "the motion clip"},
    {{"http://ns.google.com/photos/1.0/camera/", "MotionPhoto"}, "the motion clip"},
    {{"http://ns.google.com/photos/1.0/container/"}, "the list of attachments"},
    {{"http://ns.google.com/photos/dd/1.0/"}, "the depth map"},
    {{"http://ns.google.com/photos/1.0/depthmap/"}, "the depth map"},
    {{"http://ns.google.com/photos/1.0/image/"}, "the second picture"},
    {{"http://ns.google.com/photos/1.0/audio/"}, "the sound"},
    {{"http://ns.adobe.com/hdr-gain-map/"}, "the HDR gain map"},
    {{"http://ns.apple.com/HDRGainMap/"}, "the HDR gain map"},
    {{"http://ns.adobe.com/xmp/note/", "HasExtendedXMP"}, "the extended XMP"},
    {{"http://ns.adobe.com/xap/1.0/", "Thumbnails"}, "the thumbnail"},
    {{"http://purl.org/dc/terms/", "provenance"}, "the content credentials (C2PA)"},
};

}  // namespace

void describe_upright(Metadata& metadata, cv::Size size, std::string_view file) {
    // The label counts wherever it stands: in a Netpbm comment, in extended XMP, or in XMP that does not parse.
    const bool labelled = is_labelled(metadata.xmp) || is_labelled(file);
    for (const auto& [signature, what] : attachments) {
        if (file.find(signature) != std::string_view::npos) metadata.lost.insert(what);
    }
    const Orientation turn = restate_exif(metadata, size, false);
    if (!metadata.xmp.empty()) {
        Xmp xmp(metadata.xmp);
        if (!xmp.was_read()) metadata.lost.insert("the damaged XMP");
        for (const auto& [name, what] : pointers) {
            if (xmp.erase(name)) metadata.lost.insert(what);
        }
        if (turn != Orientation{} && !xmp.turn_regions(turn)) metadata.lost.insert("some marked regions");
        xmp.state_upright(size);
        metadata.xmp = xmp.packet();
    }
    if (labelled) metadata.xmp = labelled_xmp(metadata.xmp);
}

void describe_resized(Metadata& metadata, cv::Size size) {
    restate_exif(metadata, size, true);
    Xmp xmp(metadata.xmp);
    if (xmp.erase_pixel_regions()) metadata.lost.insert("some marked regions");
    xmp.state_upright(size);
    metadata.xmp = xmp.packet();
}

}  // namespace unshimmer::media
