// Degrades each frame by ElasticAug. The strengths are drawn once for a clip, and the warp and the noise anew for each
// frame. With `report`, the run's report has each clip's strengths under `elastic`.

#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "kit/lent_stream.hpp"
#include "lib/degrade/elastic.hpp"

namespace unshimmer::degrade {
namespace {

ElasticPreset preset_named(const std::string& name) {
    if (name == "atddpm") return ElasticPreset::atddpm;
    return name == "blind" ? ElasticPreset::blind : ElasticPreset::lttgan;
}

Value record_of(const ElasticValues& values) {
    return Value::record({{"warp_alpha", values.warp_alpha},
                          {"warp_sigma", values.warp_sigma},
                          {"blur_kernel", values.blur_kernel},
                          {"blur_sigma_x", values.blur_sigma_x},
                          {"blur_sigma_y", values.blur_sigma_y},
                          {"blur_angle", values.blur_angle},
                          {"shrink", values.shrink},
                          {"noise", values.noise},
                          {"jpeg_quality", values.jpeg_quality}});
}

struct ElasticDegrade {
    static constexpr auto name = "elastic-degrade";
    static constexpr auto help = "Warps, blurs, shrinks and adds noise, as the papers make their training pictures.";

    Param<std::string> preset{"preset", "lttgan", one_of("lttgan", "atddpm", "blind"),
                              "whose ranges the strengths are drawn from; blind has JPEG and no warp"};
    Param<bool> report{"report", true, "record the strengths that were drawn in the run's report"};
    Input frame{"frame", "frame", needs("image")};
    Output degraded{"frame", "frame", adds("elastic")};

    void setup(Call& call) {
        if (has_queues()) call.use_stream();
    }

    void process(Call& call) const {
        cv::RNG for_clip(call.seed(0)), for_frame(call.seed(1 + call.tick()));
        const ElasticValues values = draw_elastic_values(preset_named(preset), for_clip);
        const Value drawn = record_of(values);
        if (report && call.tick() == 0) call.note("elastic", drawn);

        const Frame& clean = call.get(frame);
        const auto degrade = [&](const auto& image) { return elastic_degrade(image, values, for_frame); };
        call.set(degraded, clean.with({{"image", changed_image(call, clean, degrade)}, {"elastic", drawn}}));
    }
};

}  // namespace

UNSHIMMER_NODE(ElasticDegrade)

}  // namespace unshimmer::degrade
