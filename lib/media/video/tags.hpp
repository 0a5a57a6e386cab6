#pragma once

#include "lib/media/video/libav.hpp"
#include "lib/media/warn.hpp"

/// A video's tags, and the label of generated pixels among them.
namespace unshimmer::media {

/// Adds the tags that `to` lacks, less those that name the encoder or the kind of file.
void copy_tags(AVDictionary** to, const AVDictionary* from);

/// Removes the tags of more than `most_bytes`, and a comment that leaves no room for the label, and tells `warn`.
void drop_long_tags(AVDictionary** tags, std::size_t most_bytes, const Warn& warn);

/// Whether this muxer writes MP4 or MOV, and there are tags that it has no box for and holds only as QuickTime's keys.
bool needs_quicktime_keys(std::string_view muxer, const AVDictionary* tags);

/// Adds the tags that a file of the MP4 family keeps in 3GPP's boxes, which libav writes and does not read.
void read_3gp_tags(AVFormatContext& file);

/// Puts the label after the comment.
void add_label(AVDictionary** tags);

/// Whether any tag has the label: other programs move a comment to a description.
bool has_label(const AVDictionary* tags);

}  // namespace unshimmer::media
