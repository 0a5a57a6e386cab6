#include <unshimmer/plugin.hpp>

#include "nodes/imaging/pixels.hpp"
#include "nodes/network/note.hpp"
#include "nodes/recognise/embedder.hpp"
#include "nodes/recognise/embedding_value.hpp"
#include "nodes/recognise/gallery.hpp"

namespace unshimmer::recognise {
namespace {

/// Describes each face's `crop` as `embedding`, and its `raw` crop as `raw_embedding`. Both are on FFHQ's template.
struct Embed {
    static constexpr auto name = "embed";
    static constexpr auto help = "Describes each face, as restored and as filmed, so that it can be recognised.";

    Param<std::string> recogniser{"recogniser", default_recogniser, recogniser_help};
    Param<std::string> layout{"layout", "arcface", one_of("arcface", "dlib", "ffhq"),
                              "the template that an ONNX recogniser's faces are aligned to"};
    Param<int> side{
        "side", Feeding{}.side, {16, 1024}, "an ONNX recogniser's input size, if its file leaves that open", "px"};
    Param<double> mean{"mean", Feeding{}.mean, {0, 255}, "what an ONNX recogniser wants taken from values of 0 to 255"};
    Param<double> scale{"scale", Feeding{}.scale, {1e-4, 1}, "what it wants them multiplied by after that"};
    Param<bool> bgr{"bgr", false, "whether an ONNX recogniser takes blue first"};
    network::Precision precision;
    Param<std::optional<std::string>> gallery{
        "gallery", std::nullopt, "a gallery file; the run is refused if another recogniser made it", reads};
    EachFace faces{needs("crop", "raw"), adds("embedding", "raw_embedding")};

    std::optional<Embedder> embedder;

    void setup(Call& call) {
        const network::Backend backend = network::backend_for(call, *precision, Embedder::faces_per_pass);
        embedder.emplace(recogniser, backend, Feeding{template_named(*layout), side, mean, scale, bgr});
        network::note_model(call, recogniser, backend, embedder->backend());
        if (*recogniser == default_recogniser) network::note_model(call, "dlib-head", network::Backend::opencv);
        if (!*gallery) return;
        const Gallery enrolled = read_gallery(**gallery);
        if (!enrolled.entries.empty()) check_recogniser(**gallery, enrolled.recogniser, embedder->recogniser());
    }

    Value embedding_of(const cv::Mat& crop) const {
        if (crop.cols != crop.rows) throw std::runtime_error("an aligned face must be square; leave out --aligned");
        const auto landmarks = imaging::template_points(imaging::Template::ffhq, crop.cols);
        return embedding_value(embedder->signature(crop, landmarks), embedder->recogniser());
    }

    Face process(const Face& face, Call& call) const {
        const auto tracing = network::trace_passes(call);
        const cv::Mat crop = imaging::checked_crop(face.image("crop"));
        const cv::Mat raw = face.image("raw");
        const Value embedding = embedding_of(crop);
        return face.with(
            {{"embedding", embedding}, {"raw_embedding", raw.data == crop.data ? embedding : embedding_of(raw)}});
    }
};

}  // namespace
UNSHIMMER_NODE(Embed)
}  // namespace unshimmer::recognise
