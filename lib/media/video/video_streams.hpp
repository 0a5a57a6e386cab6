#pragma once

#include <filesystem>
#include <optional>
#include <vector>

struct AVFormatContext;
struct AVStream;

/// A file's video streams are numbered among themselves, from 0. Cover pictures do not count.
namespace unshimmer::media {

class FileWork;

std::vector<AVStream*> video_streams(AVFormatContext& file);

/// The `chosen` one, or else the main one: the default, and then the largest. Throws if there is none such.
AVStream* video_stream(AVFormatContext& file, std::optional<int> chosen, const FileWork& work);

/// How many a file has. One that cannot be looked into counts as having one, and fails when it is read.
int count_video_streams(const std::filesystem::path& path);

}  // namespace unshimmer::media
