#pragma once

#include <string>
#include <string_view>

/// How a file says that a generative model made some of its pixels. Labelling twice changes nothing.
namespace unshimmer::media {

bool is_labelled(std::string_view comment_or_xmp);

/// A video's comment, with the label after it.
std::string labelled_comment(const std::string& comment);

/// A picture's XMP, which may be empty, with the label, and IPTC's code for such a composite in place of any other.
std::string labelled_xmp(const std::string& packet);

}  // namespace unshimmer::media
