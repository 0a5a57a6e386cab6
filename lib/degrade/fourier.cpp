#include "lib/degrade/fourier.hpp"

extern "C" {
#include <libavutil/tx.h>
}

#include <algorithm>
#include <bit>
#include <new>
#include <opencv2/core.hpp>

namespace unshimmer::degrade {
namespace {

/// A power of two, or three times one. As a multiple of 8 it keeps every row aligned as libav needs.
int quick_side(int least) {
    const auto times = [&](unsigned odd) { return odd * std::bit_ceil(std::max(8U, (least + odd - 1) / odd)); };
    return static_cast<int>(std::min(times(1), times(3)));
}

}  // namespace

Fourier::Plan::Plan(int side, bool inverse) : context(nullptr, [](AVTXContext* made) { av_tx_uninit(&made); }) {
    AVTXContext* made = nullptr;
    const float scale = 1;
    if (av_tx_init(&made, &run, AV_TX_FLOAT_FFT, inverse, side, &scale, 0) < 0) throw std::bad_alloc();
    context.reset(made);
}

Fourier::Fourier(int least_side)
    : scratch_(quick_side(least_side), quick_side(least_side)), forward_(side(), false), inverse_(side(), true) {}

void Fourier::transform(const Plan& plan, cv::Mat2f& tile) {
    const auto rows = [&] {
        for (int y = 0; y < side(); ++y) plan.run(plan.context.get(), scratch_[y], tile[y], sizeof(cv::Vec2f));
    };
    rows();
    cv::transpose(scratch_, tile);
    rows();
    cv::swap(scratch_, tile);
}

}  // namespace unshimmer::degrade
