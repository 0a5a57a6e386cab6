#pragma once

#include "lib/media/video/libav.hpp"
#include "lib/media/warn.hpp"

/// Opening a video's file and taking packets from it.
namespace unshimmer::media {

void close_input(AVFormatContext** file);
using InputPtr = std::unique_ptr<AVFormatContext, Freer<close_input>>;

/// The format of the bytes that `work` names, which are left unread. A playlist is refused.
const AVInputFormat& format_of(AVIOContext& bytes, const FileWork& work);

/// Reads their header. Nothing in them can open another file or an address. The caller closes both.
AVFormatContext* open_demuxer(AVIOContext& bytes, const FileWork& work, AVIOInterruptCB interrupt = {});

/// The same for one local file, whose name is never taken for a URL or a pattern.
InputPtr open_input(const std::filesystem::path& path);

/// A copy of a file's streams and tags with nothing to read, which another thread may use while the file is read.
InputPtr description_of(const AVFormatContext& file);

/// Learns what a file's header leaves out by decoding its start. Frames that are too large are refused undecoded.
void probe_streams(AVFormatContext& file, const FileWork& work);

/// Reads the next packet that can be found, past a hole of any size, and tells `fault` of what was wrong on the way.
/// False if there is none.
bool read_packet(AVFormatContext& file, const std::filesystem::path& path, AVPacket& packet, const Warn& fault);

/// At a file's end, given where its last packet ended. The demuxer of y4m takes half a frame for a clean end.
bool ends_inside_frame(const AVFormatContext& file, std::int64_t bytes_in_packets);

}  // namespace unshimmer::media
