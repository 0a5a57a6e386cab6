#include <unshimmer/plugin.hpp>

#include "kit/embedding_value.hpp"
#include "kit/feeding_params.hpp"
#include "kit/networks.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/recognise/calibration/calibration_file.hpp"
#include "lib/recognise/describe/embedder.hpp"
#include "lib/recognise/gallery/gallery.hpp"
#include "treatment.hpp"

namespace unshimmer::recognise {
namespace {

/// Describes each face's `crop` as `embedding`, and its `raw` crop as `raw_embedding`. Both are on FFHQ's template.
struct Embed {
    static constexpr auto name = "embed";
    static constexpr auto help = "Describes each face, as restored and as filmed, so that it can be recognised.";

    using OptionalText = Param<std::optional<std::string>>;

    OptionalText recogniser{"recogniser", std::nullopt,
                            "a name from `unshimmer model list`, an ONNX file, or weights from `train recogniser`; "
                            "unless set, the one that made `gallery` or `calibration`, or else range-1"};
    FeedingParams feeding;
    network::Precision precision;
    OptionalText gallery{"gallery", std::nullopt, "a gallery file; the run is refused if another recogniser made it",
                         reads};
    OptionalText calibration{"calibration", std::nullopt, "a calibration file, which only names the recogniser here",
                             reads};
    EachFace faces{needs("crop", "raw"), adds("embedding", "raw_embedding")};

    std::optional<Embedder> embedder;
    std::string treatment;

    void setup(Call& call) {
        const std::optional<Recogniser> enroller = *gallery ? recogniser_of_gallery(**gallery) : std::nullopt;
        const std::string model = *recogniser    ? **recogniser
                                  : enroller     ? model_of(*enroller)
                                  : *calibration ? model_of(read_calibration(**calibration)->recogniser)
                                                 : default_recogniser;
        const network::Backend backend = network::backend_for(call, *precision, Embedder::faces_per_pass);
        embedder.emplace(model, backend, *feeding);
        for (const std::string& part : embedder->parts()) network::note_model(call, part, backend, embedder->backend());
        if (enroller) check_recogniser(**gallery, *enroller, embedder->recogniser());
        treatment = treatment_of(call.lineage(faces.in));
    }

    Value embedding_of(const cv::Mat& crop, const std::string& done) const {
        if (crop.cols != crop.rows) throw std::runtime_error("an aligned face must be square; leave out --aligned");
        Signature signature = embedder->signature(crop, imaging::template_points(imaging::Template::ffhq, crop.cols));
        signature.treatment = done;
        return embedding_value(signature, embedder->recogniser());
    }

    Face process(const Face& face, Call& call) const {
        const auto tracing = network::trace_passes(call);
        const cv::Mat crop = imaging::checked_crop(face.image("crop"));
        const cv::Mat raw = face.image("raw");
        const Value as_filmed = embedding_of(raw, "");
        return face.with({{"embedding", raw.data == crop.data ? as_filmed : embedding_of(crop, treatment)},
                          {"raw_embedding", as_filmed}});
    }
};

}  // namespace
UNSHIMMER_NODE(Embed)
}  // namespace unshimmer::recognise
