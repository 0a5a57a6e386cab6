// Every output is planned before the first tick, and takes its name only when its clip is complete. A video that is
// stopped keeps what it has as NAME.partial.EXT, unless it is a camera's, which has no other end. The clip's
// `output` is noted for the run's report.

#include <algorithm>
#include <map>
#include <unshimmer/plugin.hpp>

#include "frame_record.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/media/outputs.hpp"
#include "lib/media/picture_clip.hpp"
#include "lib/media/video/video_writer.hpp"

namespace unshimmer::media {
namespace {

struct Write {
    static constexpr auto name = "write";
    static constexpr auto help = "Encodes each clip with its input's sound and tags, converting only what changed.";

    Param<std::string> path{"path", required,
                            "a picture, a video, a folder in which clips keep their names, or - for y4m", writes};
    Param<std::optional<std::string>> codec{"codec", std::nullopt, "a codec or a libav encoder, in place of H.264"};
    Param<std::optional<int>> quality{
        "quality", std::nullopt, {0, 100}, "a video's CRF (16); with pictures alone, JPEG's and WebP's quality (95)"};
    Param<bool> lossless{"lossless", false, "FFV1 for video, and no lossy format for pictures"};
    Param<bool> overwrite{"overwrite", false, "replace outputs that exist"};
    Param<bool> resume{"resume", false, "skip the clips whose outputs exist, unless the input has changed since"};
    Input frame{"frame", "frame", needs("image")};

    OutputRules rules;
    PictureOptions picture_options;
    std::map<std::string, PlannedOutput> outputs;  ///< by the clip's name

    struct Clip {
        const PlannedOutput& output;
        PendingMessages warnings;
        std::optional<Frame> picture;
        std::unique_ptr<VideoWriter> video;
        bool is_real_time = false;
    };

    void setup(Call&) const {
        if (files::is_standard_stream(*path)) files::reserve_standard_output();
    }

    std::vector<bool> plan(const std::vector<Value>& records, Call& call) {
        std::vector<ClipToWrite> clips;
        clips.reserve(records.size());
        for (const Value& record : records) {
            clips.push_back({record.get<std::string>("name"), record.get_or<std::string>("path", ""),
                             record.get_or<std::string>("kind", "video") != "picture",
                             record.get_or("most_frames", 0.0) == 1});
        }
        const Value elsewhere = records.empty() ? Value() : records.front()["other_shards"];
        rules = {{codec->value_or(""), quality, lossless},
                 overwrite || resume ? files::Existing::replace : files::Existing::refuse,
                 resume,
                 elsewhere.get_or<std::size_t>("clips", 0)};
        const std::vector<PlannedOutput> planned = plan_outputs(clips, *path, rules);
        const std::filesystem::path named = *path;
        if (planned.size() == 1 && planned[0].path != named && named.has_extension() && !is_directory(named))
            call.warn(*path + ": no picture or video ends like that, so it is taken for a folder");
        const bool any_video =
            elsewhere.get_or("videos", 0) > 0 || std::ranges::any_of(planned, &PlannedOutput::is_video);
        picture_options = {any_video ? std::nullopt : *quality, lossless};

        std::vector<bool> done;
        for (std::size_t i = 0; i < clips.size(); ++i) {
            outputs[clips[i].name] = planned[i];
            done.push_back(planned[i].done);
        }
        return done;
    }

    Clip open(Call& call) const { return {outputs.at(call.clip().get<std::string>("name"))}; }

    void process(Clip& clip, Call& call) const {
        if (clip.output.done) return;  // another sink still needs this clip
        const Value& record = call.get(frame);
        Frame given = record.as<Frame>();
        if (!record.has("time")) given.time = static_cast<double>(call.tick()) / Source().frame_rate.num;
        if (given.image.depth() > CV_16U) given.image = imaging::converted(given.image, CV_8UC(given.image.channels()));

        if (clip.output.is_video()) {
            if (!clip.video) {
                clip.video = std::make_unique<VideoWriter>(clip.output.path, rules.existing, rules.video, given,
                                                           clip.warnings.address());
            }
            clip.video->write(given);
            clip.is_real_time = given.source && given.source->is_real_time;
        } else if (std::exchange(clip.picture, given)) {
            fail(clip.output.path, "holds one picture, and the clip has more");
        }
        for (const std::string& text : clip.warnings.take()) call.warn(text);
    }

    void close(Clip& clip, Call& call) const {
        const PlannedOutput& output = clip.output;
        const bool is_file = !files::is_standard_stream(output.path);
        const bool complete = call.ending() == Ending::complete || clip.is_real_time;
        if (output.done || call.ending() == Ending::failed || (!complete && !clip.video)) return;
        if (!complete) {
            clip.video->finish_early(output.partial_path);
            if (is_file) call.warn("the frames that were done are in " + output.partial_path.string());
        } else if (clip.video) {
            clip.video->finish();
        } else if (clip.picture) {
            write_picture(output.path, rules.existing, picture_options, *clip.picture, clip.warnings.address());
        } else {
            return call.warn(output.path.string() + ": is not written, as no frame came");
        }
        for (const std::string& text : clip.warnings.take()) call.warn(text);
        if (!is_file || !complete) return;
        output.origin.mark(output.path);
        call.note("output", output.path.string());
    }
};

}  // namespace

UNSHIMMER_NODE(Write)

}  // namespace unshimmer::media
