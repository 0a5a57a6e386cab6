// The source of every ready-made graph. A clip's record has `name`, `path`, `kind` ("picture" or "video"), `subject`
// and its `index` in the whole input. With `end` it has `most_frames`; with `shard`, `other_shards` counts the `clips`
// and `videos` that are left to those. A clip that is one chosen video stream has `stream`. Where a file has others
// that nobody chose to leave out, each frame says how many in `unread_streams`.
//
// The frames of a live input have `live`, and the first after any that were lost has `follows_loss`. Where such an
// input was out of sight, there are ticks with no frame. An address is in `path` without its secrets.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unshimmer/plugin.hpp>

#include "frame_record.hpp"
#include "lib/files/address.hpp"
#include "lib/media/clip_reader.hpp"
#include "lib/media/selection.hpp"
#include "lib/media/video/video_streams.hpp"
#include "stream_clip.hpp"

namespace unshimmer::media {
namespace {

struct Read {
    static constexpr auto name = "read";
    static constexpr auto help = "Decodes pictures and videos, each as one clip of upright frames.";
    static constexpr double longest = 1e9;

    Param<Value> path{"path", required,
                      "a picture, a video, a folder, a CSV file of path,subject, or a list of them; or one URL, camera "
                      "or named pipe; "
                      "- is standard input",
                      reads};
    Param<std::optional<std::string>> reference_path{
        "reference", std::nullopt, "a folder with each input's namesake, or one file for them all", reads};
    Param<std::int64_t> repeat{"repeat", 1, {1, longest}, "how many frames each picture becomes", "frames"};
    Param<bool> sequence{"sequence", false, "read the pictures of each folder as one video"};
    Param<double> rate{"rate", 25.0, {0.01, 10000}, "the rate of a video that is made of pictures", "frames/s"};
    Param<std::int64_t> start{"start", 0, {0, longest}, "the first frame to read, counted from 0"};
    Param<std::optional<std::int64_t>> end{"end", std::nullopt, {1, longest}, "the first frame not to read"};
    Param<std::string> exclude_frames{"exclude_frames", "", "frames to drop from each video, such as 3,10-20"};
    Param<std::string> shard{"shard", "1/1", "I/N: read only share I of N of the clips, counted from 1"};
    Param<std::optional<int>> stream{
        "stream", std::nullopt, {0, 1e4}, "which of a file's video streams to read, counted from 0"};
    Param<bool> every_stream{"every_stream", false,
                             "with no `stream`, read each one as a clip, and not only the main one"};
    Param<std::optional<double>> pixel_aspect{
        "pixel_aspect", std::nullopt, {0.1, 10}, "a pixel's width over its height, whatever the file says"};
    Param<std::optional<bool>> live{
        "live", std::nullopt,
        "whether a URL or a pipe drops frames to keep up; unless set, its kind and its pace decide"};
    Param<double> timeout{"timeout",
                          StreamOptions().timeout.count(),
                          {0.1, 1e6},
                          "how long a URL, a camera or a named pipe may take to send video",
                          "s"};
    Param<double> reconnect{"reconnect",
                            StreamOptions().reconnect.count(),
                            {0, longest},
                            "how long to try again when a live input is lost",
                            "s"};
    Param<Value> subjects{"subjects", Value(), "for a list of paths, a list of who is in each"};
    Output frame{"frame", "frame", adds("image", "time", "duration", "index", "pixel_aspect", "source")};
    Output reference{"reference", "frame", adds("image", "time", "index", "pixel_aspect", "source", "path")};

    PictureReader::Options options;
    FrameSet excluded;
    std::map<std::size_t, std::vector<ClipFiles>> inputs;  ///< by index: a clip for each stream that is read
    std::optional<References> references;

    struct Clip {
        PendingMessages warnings, damage;
        std::unique_ptr<FrameReader> frames;
        std::optional<StreamClip> stream;  ///< in place of `frames`
        std::optional<ReferenceReader> reference;
    };

    void setup(Call& call) {
        if (std::ranges::any_of(paths(), files::is_stream)) call.block();
        excluded = FrameSet(*exclude_frames);
        options = {repeat, rate, {start, end->value_or(FrameRange::to_the_end)}};
        if (options.range.end <= options.range.start) {
            throw std::runtime_error(fmt::format("`end` ({}) must come after `start` ({})", **end, *start));
        }
    }

    std::vector<std::filesystem::path> paths() const {
        const auto texts = (path->kind() == Kind::list ? *path : Value::list({*path})).as<std::vector<std::string>>();
        return {texts.begin(), texts.end()};
    }

    std::vector<ClipFiles> streams_to_read(ClipFiles input) const {
        if (!input.is_video()) return {input};
        input.stream = *stream;
        std::vector<ClipFiles> each(every_stream && !*stream ? count_video_streams(input.path) : 1, input);
        for (int i = 0; each.size() > 1 && i < std::ssize(each); ++i) {
            each[i].stream = i;
            each[i].name += fmt::format("-stream{}", i);
        }
        return each;
    }

    std::vector<Value> clips(Call& call) {
        const auto names =
            subjects->is_nothing() ? std::vector<std::string>() : subjects->as<std::vector<std::string>>();
        const std::vector<ClipFiles> listed =
            list_inputs(paths(), sequence, [&](const std::string& text) { call.warn(text); }, names);
        if (*reference_path) references.emplace(**reference_path, sequence);

        const std::vector<std::size_t> share = Shard(*shard).share_of(listed);
        const auto is_video = [&](const ClipFiles& input) { return !input.is_picture() || repeat > 1; };
        const auto own_videos = std::ranges::count_if(share, [&](std::size_t i) { return is_video(listed[i]); });
        const Value others = Value::record({{"clips", listed.size() - share.size()},
                                            {"videos", std::ranges::count_if(listed, is_video) - own_videos}});
        std::vector<Value> records;
        for (const std::size_t i : share) {
            for (const ClipFiles& input : inputs[i] = streams_to_read(listed[i])) {
                records.push_back(Value::record({{"name", input.name.string()},
                                                 {"path", files::without_secrets(input.path.native())},
                                                 {"kind", is_video(input) ? "video" : "picture"},
                                                 {"subject", input.subject},
                                                 {"stream", input.stream},
                                                 {"index", i},
                                                 {"most_frames", *end ? Value(**end - start) : Value()},
                                                 {"other_shards", share.size() < listed.size() ? others : Value()}}));
            }
        }
        return records;
    }

    Clip open(Call& call) {
        const ClipFiles& input = *std::ranges::find(inputs.at(call.clip().get<std::size_t>("index")),
                                                    call.clip()["stream"].as<std::optional<int>>(), &ClipFiles::stream);
        Clip clip;
        const Warn warn = clip.warnings.address(), damaged = clip.damage.address();
        if (references) clip.reference.emplace(references->namesake_of(input), options, warn, damaged);
        if (input.is_stream) {
            // A frame that was dropped would put the clip out of step with its reference.
            const StreamOptions waiting{Seconds(timeout), Seconds(reconnect), references ? false : *live};
            clip.stream.emplace(
                std::make_unique<StreamReader>(input.path, options.range, damaged, input.stream, waiting));
        } else {
            clip.frames = open_clip(input, options, warn, damaged);
            call.expect(clip.frames->count_hint());
        }
        return clip;
    }

    static void close(Clip& clip, Call& call) {
        if (clip.stream) clip.stream->close(call);
    }

    Value record_of(Frame decoded) const {
        decoded.pixel_aspect = pixel_aspect->value_or(decoded.pixel_aspect);
        const int unread = decoded.source->chosen_stream ? 0 : decoded.source->video_streams - 1;
        return unread > 0 ? Value(decoded).with("unread_streams", unread) : Value(decoded);
    }

    bool next(Clip& clip, Call& call) {
        const bool is_video = call.clip().get<std::string>("kind") == "video";
        std::optional<Frame> decoded, paired;
        bool more = false;
        do {
            more = clip.stream ? clip.stream->next(decoded, call) : (decoded = clip.frames->next()).has_value();
            if (call.cancelled()) return false;
            if (clip.reference) paired = clip.reference->beside(decoded);
        } while (decoded && is_video && excluded.contains(decoded->index));
        if (!more && call.tick() == 0) throw std::runtime_error("`exclude_frames` leaves none of its frames");

        for (const std::string& text : clip.warnings.take()) call.warn(text);
        for (const std::string& text : clip.damage.take()) call.report_damage(text);
        if (decoded) call.set(frame, record_of(*decoded));
        if (paired) call.set(reference, Value(*paired).with("path", paired->source->path.string()));
        return more;
    }
};

}  // namespace

UNSHIMMER_NODE(Read)

}  // namespace unshimmer::media
