// Saves a clip's one still as CLIP-still.png, with square pixels and at the still's own depth. The still of a clip that
// was stopped is saved too, and a resumed run makes it again.

#include <unshimmer/plugin.hpp>

#include "kit/events.hpp"
#include "kit/face_pictures.hpp"
#include "kit/output_folder.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::media {
namespace {

struct WriteStill {
    static constexpr auto name = "write-still";
    static constexpr auto help = "Saves one picture of each clip.";

    OutputFolder folder;
    Input still{"still", "frame", needs("image")};

    std::filesystem::path file_of(const Value& clip) const { return folder.stem_of(clip) += "-still.png"; }

    std::vector<bool> plan(const std::vector<Value>& clips, Call&) const {
        std::vector<bool> done;
        for (const Value& clip : clips) {
            files::check_output(file_of(clip), folder.existing());
            done.push_back(folder.keeps(file_of(clip), OutputFolder::origin_of(clip)));
        }
        return done;
    }

    struct Clip {
        files::Origin origin;
        Value still;
    };

    static Clip open(Call& call) { return {OutputFolder::origin_of(call.clip())}; }

    void process(Clip& clip, Call& call) const { clip.still = call.get(still); }

    void close(Clip& clip, Call& call) const {
        if (call.ending() == Ending::failed || clip.still.is_nothing()) return;
        const cv::Mat image = clip.still.image();
        const double aspect = clip.still.get_or("pixel_aspect", 1.0);
        const cv::Size shown(cvRound(image.cols * std::max(aspect, 1.0)), cvRound(image.rows / std::min(aspect, 1.0)));
        const std::filesystem::path file = file_of(call.clip());
        const std::string bytes = face::picture_file(file, imaging::resample(image, shown), 8 * int(image.elemSize1()),
                                                     is_generated(clip.still), call);
        files::write_file(file, bytes, folder.existing());
        if (call.ending() == Ending::complete) {
            clip.origin.mark(file);
        } else {
            files::Origin::mark_partial(file);
        }
        call.note("output", file.string());
        announce(call, "saved", Value::record({{"paths", Value::list({file.string()})}}));
    }
};

}  // namespace

UNSHIMMER_NODE(WriteStill)

}  // namespace unshimmer::media
