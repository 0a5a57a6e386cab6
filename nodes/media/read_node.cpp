// The source of every ready-made graph. A clip's record has `name`, `path`, `kind` ("picture" or "video"), `subject`,
// its `index` among the clips and, if `end` is given, `most_frames`.

#include <fmt/format.h>

#include <unshimmer/plugin.hpp>

#include "nodes/media/clip_reader.hpp"
#include "nodes/media/node_support.hpp"

namespace unshimmer::media {
namespace {

struct Read {
    static constexpr auto name = "read";
    static constexpr auto help = "Decodes pictures and videos, each as one clip of upright frames.";
    static constexpr double longest = 1e15;

    Param<Value> path{"path", required, "a picture, a video, a folder or a CSV file of path,subject; or a list of them",
                      reads};
    Param<std::optional<std::string>> reference_path{
        "reference", std::nullopt, "a folder with each input's namesake, or one file for them all", reads};
    Param<std::int64_t> repeat{"repeat", 1, {1, longest}, "how many frames each picture becomes", "frames"};
    Param<bool> sequence{"sequence", false, "read the pictures of each folder as one video"};
    Param<double> rate{"rate", 25.0, {0.01, 10000}, "the rate of a video that is made of pictures", "frames/s"};
    Param<std::int64_t> start{"start", 0, {0, longest}, "the first frame to read, counted from 0"};
    Param<std::optional<std::int64_t>> end{"end", std::nullopt, {1, longest}, "the first frame not to read"};
    Output frame{"frame", "frame", adds("image", "time", "index", "pixel_aspect", "source")};
    Output reference{"reference", "frame", adds("image", "time", "index", "pixel_aspect", "source", "path")};

    PictureReader::Options options;
    std::vector<ClipFiles> inputs;
    std::optional<References> references;

    struct Clip {
        Inbox warnings, damage;
        std::unique_ptr<FrameReader> frames;
        std::optional<ReferenceReader> reference;
    };

    void setup(Call&) {
        options = {repeat, rate, {start, end->value_or(FrameRange::to_the_end)}};
        if (options.range.end <= options.range.start) {
            throw std::runtime_error(fmt::format("`end` ({}) must come after `start` ({})", **end, *start));
        }
    }

    std::vector<Value> clips(Call& call) {
        const auto paths = (path->kind() == Kind::list ? *path : Value::list({*path})).as<std::vector<std::string>>();
        inputs = list_inputs({paths.begin(), paths.end()}, sequence, [&](const std::string& text) { call.warn(text); });
        if (*reference_path) references.emplace(**reference_path, sequence);

        std::vector<Value> records;
        for (const ClipFiles& input : inputs) {
            records.push_back(Value::record({{"name", input.name.string()},
                                             {"path", input.path.string()},
                                             {"kind", input.is_picture() && repeat == 1 ? "picture" : "video"},
                                             {"subject", input.subject},
                                             {"most_frames", *end ? Value(**end - start) : Value()},
                                             {"index", records.size()}}));
        }
        return records;
    }

    Clip open(Call& call) {
        const ClipFiles& input = inputs.at(call.clip().get<std::size_t>("index"));
        Clip clip;
        const Warn warn = clip.warnings.address(), damaged = clip.damage.address();
        if (references) clip.reference.emplace(references->namesake_of(input), options, warn, damaged);
        clip.frames = open_clip(input, options, warn, damaged);
        call.expect(clip.frames->count_hint());
        return clip;
    }

    bool next(Clip& clip, Call& call) {
        const std::optional<Frame> decoded = clip.frames->next();
        const std::optional<Frame> paired = clip.reference ? clip.reference->beside(decoded) : std::nullopt;
        for (const std::string& text : clip.warnings.take()) call.warn(text);
        for (const std::string& text : clip.damage.take()) call.report_damage(text);
        call.set(frame, decoded);
        if (paired) call.set(reference, Value(*paired).with("path", paired->source->path.string()));
        return decoded.has_value();
    }
};

}  // namespace

UNSHIMMER_NODE(Read)

}  // namespace unshimmer::media
