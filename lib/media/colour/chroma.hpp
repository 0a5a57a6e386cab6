#pragma once

#include <opencv2/core/mat.hpp>

#include "lib/media/picture/orientation.hpp"
#include "lib/media/video/libav.hpp"

/// Where a frame's chroma samples lie among its pixels (ITU-T H.273's chroma siting), and resampling between the two.
namespace unshimmer::media {

struct ChromaGrid {
    cv::Size step;       ///< in pixels
    cv::Point2d origin;  ///< of the first sample, in pixels from the centre of the first pixel

    bool operator==(const ChromaGrid&) const = default;

    /// A frame that does not say has its samples centred, as it has to libswscale.
    static ChromaGrid of(const AVFrame& frame);

    /// The same step, with each sample in the middle of its pixels.
    ChromaGrid centred() const { return {step, {(step.width - 1) / 2.0, (step.height - 1) / 2.0}}; }

    /// The samples that an area's pixels belong to.
    cv::Rect samples_of(const cv::Rect& area) const;

    /// A value for each pixel, interpolated linearly.
    void upsample(const cv::Mat& samples, cv::Mat& pixels) const;

    /// For each sample, the mean over one step round it.
    cv::Mat subsampled(const cv::Mat& pixels) const;

    /// The samples of a frame that is cropped to `area`. They are interpolated if it starts between two.
    cv::Mat cropped(const cv::Mat& samples, const cv::Rect& area) const;
};

/// Where samples lie once their planes are turned. No tag says "right", so "centred" stands for that.
AVChromaLocation turned(AVChromaLocation location, Orientation orientation);

}  // namespace unshimmer::media
