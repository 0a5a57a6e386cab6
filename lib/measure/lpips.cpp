#include "lib/measure/lpips.hpp"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/measure/vgg.hpp"
#include "lib/network/builder/fold.hpp"

namespace unshimmer::measure {

using namespace network;

namespace {

/// About the largest tile of each stage. A net's memory is in proportion to its tile's area and to its channels.
constexpr std::array<int, vgg_stages.size()> tile_side{192, 128, 128, 96, 72};

bool pools(std::size_t stage) { return stage + 1 < vgg_stages.size(); }

/// The squared difference between the two pictures' unit feature vectors, weighted by channel, at each pixel.
Term difference(const Term& pair, const Term& channel_weights) {
    const Term unit = pair * power(sum(pair * pair, {1}) + 1e-20, -0.5F);
    const Term gap = slice(unit, 0, 0, 1) - slice(unit, 0, 1, 1);
    return sum(gap * gap * channel_weights, {1});
}

Graph stage_graph(const Weights& weights, std::size_t stage, const Shape& shape) {
    const Term pair = input("pair", shape), x = vgg_stage(pair, stage, weights);
    const Term differences = difference(x, parameter(lpips_name(stage), {1, x.side(1), 1, 1}));
    return {{pair}, {{"differences", differences}, {"features", pools(stage) ? max_pool(x, 2, 2) : x}}};
}

/// Along one axis of a map: what a tile sees, and the part of that whose results are as in the whole map.
struct Span {
    int start, length;
    cv::Range kept;
};

/// The spans are of one length, so one net serves them all. They start on even pixels, as pooling does.
std::vector<Span> spans_over(int length, std::size_t stage) {
    const auto divided_up = [](int whole, int parts) { return (whole + parts - 1) / parts; };
    const int margin = 2 * divided_up(vgg_stages.at(stage).convolutions, 2);
    if (length <= tile_side.at(stage)) return {{0, length, {0, length}}};

    const int inner = length - 2 * margin, count = divided_up(inner, tile_side.at(stage) - 2 * margin);
    const int step = 2 * divided_up(inner / 2, count), seen = step + 2 * margin + length % 2;
    std::vector<Span> spans;
    for (int done = 0; done < length; done = spans.back().kept.end) {
        const int start = std::clamp(done - margin, 0, length - seen);
        spans.push_back({start, seen, {done, start + seen == length ? length : start + margin + step}});
    }
    return spans;
}

void copy_part(const Tensor& from, const cv::Rect& part, const Tensor& to, cv::Point corner) {
    for (int item = 0; item < from.shape()[0]; ++item) {
        for (int channel = 0; channel < from.shape()[1]; ++channel)
            from.plane(item, channel)(part).copyTo(to.plane(item, channel)({corner, part.size()}));
    }
}

/// Replaces `maps` by the stage's features, tile by tile, and gives the stage's part of the distance.
double run_stage(const Network& network, std::size_t stage, Tensor& maps) {
    const int rows = maps.shape()[2], columns = maps.shape()[3], shrink = pools(stage) ? 2 : 1;
    Tensor features;
    double total = 0;
    for (const Span& down : spans_over(rows, stage)) {
        for (const Span& across : spans_over(columns, stage)) {
            const cv::Rect seen(across.start, down.start, across.length, down.length);
            const Tensor tile({2, maps.shape()[1], seen.height, seen.width});
            copy_part(maps, seen, tile, {});
            const std::vector<Tensor> outputs = network.run({tile});

            const cv::Point corner(across.kept.start, down.kept.start);
            const cv::Rect kept(corner - seen.tl(), cv::Size(across.kept.size(), down.kept.size()));
            total += cv::sum(outputs[0].plane(0, 0)(kept))[0];
            if (features.shape().empty())
                features = Tensor({2, outputs[1].shape()[1], rows / shrink, columns / shrink});
            copy_part(outputs[1], {kept.tl() / shrink, kept.size() / shrink}, features, corner / shrink);
        }
    }
    maps = features;
    return total / (rows * columns);
}

}  // namespace

Lpips::Lpips(Weights vgg, const Weights& channel_weights, Backend backend) {
    Shape shape{2, 3, least_side_px, least_side_px};
    for (std::size_t stage = 0; stage < vgg_stages.size(); ++stage) {
        const Tensor& row = channel_weights.at(lpips_name(stage));
        vgg.tensors[lpips_name(stage)] = row.reshaped({1, static_cast<int>(row.values().size()), 1, 1});
        shape = folded(stage_graph(vgg, stage, shape), vgg).outputs[1].second.shape();  // refuses a misfit now
        const auto build = [vgg, stage](const std::vector<Shape>& shapes) {
            return stage_graph(vgg, stage, shapes[0]);
        };
        stages_.emplace_back(build, vgg, backend);
    }
}

Lpips::Result Lpips::operator()(const cv::Mat& picture, const cv::Mat& reference) const {
    Tensor maps({2, 3, picture.rows, picture.cols});
    for (const int item : {0, 1}) {
        const Tensor one = to_tensor(imaging::converted(item == 0 ? picture : reference, CV_32FC3));
        one.row().copyTo(maps.row().reshape(1, 2).row(item));
    }
    Result result;
    for (std::size_t stage = 0; stage < stages_.size(); ++stage)
        result.distance += run_stage(stages_[stage], stage, maps);

    cv::reduce(maps.row().reshape(1, 2 * maps.shape()[1]), result.features, 1, cv::REDUCE_AVG);
    result.features = result.features.reshape(1, 2);
    return result;
}

}  // namespace unshimmer::measure
