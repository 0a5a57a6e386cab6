#include "lib/media/video/tags.hpp"

extern "C" {
#include <libavutil/avstring.h>
}

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "lib/media/picture/label.hpp"

namespace unshimmer::media {

namespace {

std::vector<std::pair<std::string, std::string>> entries_of(const AVDictionary* tags) {
    std::vector<std::pair<std::string, std::string>> entries;
    for (const AVDictionaryEntry* tag = nullptr; (tag = av_dict_iterate(tags, tag));)
        entries.emplace_back(tag->key, tag->value);
    return entries;
}

/// Where the content of an MP4 box lies in its file.
struct Box {
    std::int64_t start;
    std::int64_t end;
};

std::optional<Box> find_box(AVIOContext& bytes, std::optional<Box> parent, std::string_view type) {
    for (std::int64_t at = parent ? parent->start : 0; parent && parent->end - at >= 8;) {
        if (avio_seek(&bytes, at, SEEK_SET) < 0) break;
        std::int64_t size = avio_rb32(&bytes);
        const bool found = avio_rl32(&bytes) == MKTAG(type[0], type[1], type[2], type[3]);
        if (size == 1) size = static_cast<std::int64_t>(avio_rb64(&bytes));
        if (size < avio_tell(&bytes) - at || size > parent->end - at || avio_feof(&bytes)) break;
        if (found) return Box{avio_tell(&bytes), at + size};
        at += size;
    }
    return std::nullopt;
}

/// 3GPP TS 26.244: a version, flags and a language, and then UTF-8, or UTF-16 behind a byte-order mark.
std::string read_3gp_text(AVIOContext& bytes, Box box) {
    constexpr int header_bytes = 6, most_bytes = 1 << 24;
    const auto size = static_cast<int>(std::min<std::int64_t>(box.end - box.start - header_bytes, most_bytes));
    if (size < 2) return {};
    std::vector<char> text(2UL * size);
    avio_seek(&bytes, box.start + header_bytes, SEEK_SET);
    if (avio_rb16(&bytes) == 0xFEFF) {
        avio_get_str16be(&bytes, size - 2, text.data(), 2 * size);
    } else {
        avio_skip(&bytes, -2);
        avio_get_str(&bytes, size, text.data(), 2 * size);
    }
    return text.data();
}

}  // namespace

void copy_tags(AVDictionary** to, const AVDictionary* from) {
    check(av_dict_copy(to, from, AV_DICT_DONT_OVERWRITE), "copy tags");
    for (const char* key : {"encoder", "major_brand", "minor_version", "compatible_brands"})
        av_dict_set(to, key, nullptr, 0);
}

void drop_long_tags(AVDictionary** tags, std::size_t most_bytes, const Warn& warn) {
    for (const auto& [key, text] : entries_of(*tags)) {
        if ((av_match_name(key.c_str(), "comment") ? labelled_comment(text) : text).size() <= most_bytes) continue;
        av_dict_set(tags, key.c_str(), nullptr, 0);
        warn(
            fmt::format("cannot hold the tag {:?} of {} bytes, which is dropped; .mp4 and .mkv can", key, text.size()));
    }
}

bool needs_quicktime_keys(std::string_view muxer, const AVDictionary* tags) {
    if (muxer != "mov" && muxer != "mp4") return false;
    std::string boxed = "album,artist,comment,copyright,creation_time,date,genre,keywords,location,timecode,title,";
    boxed += muxer == "mov"
                 ? "make,model"
                 : "album_artist,compilation,composer,description,disc,episode_id,episode_sort,"
                   "gapless_playback,grouping,hd_video,lyrics,media_type,network,season_number,show,synopsis,track";
    return std::ranges::any_of(entries_of(tags), [&](const auto& tag) {
        // libav repeats a tag that has a language, as in "title-eng".
        return !av_match_name(tag.first.substr(0, tag.first.find('-')).c_str(), boxed.c_str());
    });
}

void read_3gp_tags(AVFormatContext& file) {
    constexpr std::array keys{std::pair{"albm", "album"},     std::pair{"auth", "author"}, std::pair{"dscp", "comment"},
                              std::pair{"cprt", "copyright"}, std::pair{"perf", "artist"}, std::pair{"titl", "title"}};
    AVIOContext& bytes = *file.pb;
    if (!av_match_name("3gp", file.iformat->name) || !(bytes.seekable & AVIO_SEEKABLE_NORMAL)) return;
    const std::int64_t position = avio_tell(&bytes);
    const auto user_data = find_box(bytes, find_box(bytes, Box{0, avio_size(&bytes)}, "moov"), "udta");
    for (const auto& [type, key] : keys) {
        const AVDictionaryEntry* known = av_dict_get(file.metadata, key, nullptr, 0);
        const auto box = find_box(bytes, user_data, type);
        const std::string text = box && !(known && *known->value) ? read_3gp_text(bytes, *box) : "";
        if (!text.empty()) check(av_dict_set(&file.metadata, key, text.c_str(), 0), "read a tag");
    }
    avio_seek(&bytes, position, SEEK_SET);
}

void add_label(AVDictionary** tags) {
    const AVDictionaryEntry* comment = av_dict_get(*tags, "comment", nullptr, 0);
    check(av_dict_set(tags, "comment", labelled_comment(comment ? comment->value : "").c_str(), 0), "add a tag");
}

bool has_label(const AVDictionary* tags) {
    return std::ranges::any_of(entries_of(tags), [](const auto& tag) { return is_labelled(tag.second); });
}

}  // namespace unshimmer::media
