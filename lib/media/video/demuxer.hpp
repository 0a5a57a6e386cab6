#pragma once

#include "lib/media/video/libav.hpp"
#include "lib/media/warn.hpp"

/// Opening a video's file and taking packets from it.
namespace unshimmer::media {

void close_input(AVFormatContext** file);
using InputPtr = std::unique_ptr<AVFormatContext, Freer<close_input>>;

/// Opens one local file, or "-". Its name is never taken for a URL or a pattern, and nothing in it can open another
/// file or an address. A playlist is refused.
InputPtr open_input(const std::filesystem::path& path);

/// Learns what a file's header leaves out by decoding its start. Frames that are too large are refused undecoded.
void probe_streams(AVFormatContext& file, const FileWork& work);

/// Reads the next packet that can be found, past a hole of any size, and tells `fault` of what was wrong on the way.
/// False if there is none.
bool read_packet(AVFormatContext& file, const std::filesystem::path& path, AVPacket& packet, const Warn& fault);

}  // namespace unshimmer::media
