#pragma once

// The operations that cv::cuda lacks, or does in another way than the host: it has no filter that takes a wide kernel,
// its resize ignores pixel centres, its cubic is another one, and its Fourier plans wait for the whole device.
// Each kernel is a function that gives one value of its result, so a processor can run it too, as the tests do.

#include <cmath>
#include <cstddef>
#include <variant>

#ifdef __CUDACC__
#define UNSHIMMER_EITHER_SIDE __host__ __device__
#else
#define UNSHIMMER_EITHER_SIDE
#endif

namespace unshimmer::degrade::kernels {

/// A dense picture of floats.
struct Floats {
    float* data;
    int rows, columns, channels;

    UNSHIMMER_EITHER_SIDE float& operator()(int y, int x, int channel = 0) const {
        return data[(static_cast<std::size_t>(y) * columns + x) * channels + channel];
    }

    /// Beyond the edges, as with cv::BORDER_REFLECT_101.
    UNSHIMMER_EITHER_SIDE float mirrored(int y, int x, int channel) const {
        return (*this)(folded(y, rows), folded(x, columns), channel);
    }

    UNSHIMMER_EITHER_SIDE float replicated(int y, int x, int channel) const {
        return (*this)(held(y, rows), held(x, columns), channel);
    }

    UNSHIMMER_EITHER_SIDE static int held(int index, int length) {
        return index < 0 ? 0 : index < length ? index : length - 1;
    }

    UNSHIMMER_EITHER_SIDE static int folded(int index, int length) {
        if (index >= 0 && index < length) return index;
        if (length == 1) return 0;
        const int period = 2 * length - 2, place = (index < 0 ? -index : index) % period;
        return place < length ? place : period - place;
    }
};

/// Keys's kernel with a = -0.75, as cv::INTER_CUBIC has on the host.
UNSHIMMER_EITHER_SIDE inline float cubic(float offset) {
    const float d = fabsf(offset);
    return d <= 1 ? (1.25F * d - 2.25F) * d * d + 1 : ((-0.75F * d + 3.75F) * d - 6) * d + 3;
}

/// The sRGB curve, which clamps what it is given.
struct Curve {
    Floats source;
    bool to_linear;

    UNSHIMMER_EITHER_SIDE float operator()(int y, int x, int channel) const {
        const float v = fminf(fmaxf(source(y, x, channel), 0), 1);
        if (to_linear) return v <= 0.04045F ? v / 12.92F : powf((v + 0.055F) / 1.055F, 2.4F);
        return v <= 0.0031308F ? 12.92F * v : 1.055F * powf(v, 1 / 2.4F) - 0.055F;
    }
};

/// As cv::resize.
struct Resize {
    enum class Method { area, linear, cubic };

    Floats source;
    Method method;
    double step_x, step_y;  ///< the source's pixels in one of the result's

    /// The source's pixels on one axis that make one of the result's.
    struct Taps {
        int first, count;
        float from, to;  ///< measured from `first`: the span that is averaged, or the place that is interpolated
    };

    UNSHIMMER_EITHER_SIDE Taps taps(int index, double step) const {
        if (method == Method::area) {
            const double from = index * step, first = floor(from), to = from + step - first;
            return {int(first), int(ceil(to)), float(from - first), float(to)};
        }
        const int reach = method == Method::cubic ? 2 : 1;
        const double centre = (index + 0.5) * step - 0.5, first = floor(centre) + 1 - reach;
        return {int(first), 2 * reach, float(centre - first), 0};
    }

    UNSHIMMER_EITHER_SIDE float weight(const Taps& taps, int i) const {
        const auto at = static_cast<float>(i);
        if (method == Method::area) return (fminf(at + 1, taps.to) - fmaxf(at, taps.from)) / (taps.to - taps.from);
        return method == Method::cubic ? cubic(at - taps.from) : 1 - fabsf(at - taps.from);
    }

    UNSHIMMER_EITHER_SIDE float operator()(int y, int x, int channel) const {
        const Taps down = taps(y, step_y), across = taps(x, step_x);
        float total = 0;
        for (int v = 0; v < down.count; ++v) {
            float row = 0;
            for (int u = 0; u < across.count; ++u) {
                row += weight(across, u) * source.replicated(down.first + v, across.first + u, channel);
            }
            total += weight(down, v) * row;
        }
        return total;
    }
};

/// As cv::filter2D.
struct Filter {
    Floats source, weights;

    UNSHIMMER_EITHER_SIDE float operator()(int y, int x, int channel) const {
        float total = 0;
        for (int v = 0; v < weights.rows; ++v) {
            for (int u = 0; u < weights.columns; ++u) {
                total +=
                    weights(v, u) * source.mirrored(y + v - weights.rows / 2, x + u - weights.columns / 2, channel);
            }
        }
        return total;
    }
};

/// cv::remap rounds each place to one of these.
inline constexpr float steps_per_pixel = 32;

/// As a cubic cv::remap.
struct Sample {
    Floats source, places;

    UNSHIMMER_EITHER_SIDE float operator()(int y, int x, int channel) const {
        const float at_x = rintf(places(y, x, 0) * steps_per_pixel) / steps_per_pixel;
        const float at_y = rintf(places(y, x, 1) * steps_per_pixel) / steps_per_pixel;
        const int left = int(floorf(at_x)) - 1, top = int(floorf(at_y)) - 1;
        float total = 0;
        for (int v = top; v < top + 4; ++v) {
            for (int u = left; u < left + 4; ++u) {
                total += cubic(float(v) - at_y) * cubic(float(u) - at_x) * source.mirrored(v, u, channel);
            }
        }
        return total;
    }
};

/// As VaryingBlur, by sums in place of Fourier transforms.
struct BlurByCell {
    struct Axis {
        int cells, cell, overlap;

        /// The cells whose windows cover a pixel.
        UNSHIMMER_EITHER_SIDE int first(int at) const { return Floats::held((at - overlap) / cell, cells); }
        UNSHIMMER_EITHER_SIDE int last(int at) const { return Floats::held((at + overlap) / cell, cells); }
        UNSHIMMER_EITHER_SIDE int in_window(int at, int index) const { return at - index * cell + overlap; }
    };

    Floats source, window;
    Floats psfs;  ///< one below another
    Axis across, down;

    UNSHIMMER_EITHER_SIDE float under_psf(int index, int y, int x, int channel) const {
        const int side = psfs.columns;
        float total = 0;
        for (int v = 0; v < side; ++v) {
            const float* const weights = &psfs(index * side + v, 0);
            const int row = Floats::folded(y + side / 2 - v, source.rows);
            for (int u = 0; u < side; ++u) {
                total += weights[u] * source(row, Floats::folded(x + side / 2 - u, source.columns), channel);
            }
        }
        return total;
    }

    UNSHIMMER_EITHER_SIDE float operator()(int y, int x, int channel) const {
        float total = 0, shares = 0;
        for (int row = down.first(y); row <= down.last(y); ++row) {
            for (int column = across.first(x); column <= across.last(x); ++column) {
                const float share = window(down.in_window(y, row), across.in_window(x, column));
                total += share * under_psf(row * across.cells + column, y, x, channel);
                shares += share;
            }
        }
        return total / shares;
    }
};

using Kernel = std::variant<Curve, Resize, Filter, Sample, BlurByCell>;

/// Works out the value at this place in the result's memory. One beyond its end is ignored.
template <class Function>
UNSHIMMER_EITHER_SIDE void fill_one(const Function& kernel, const Floats& result, std::size_t place) {
    const std::size_t pixel = place / result.channels, y = pixel / result.columns;
    if (y >= static_cast<std::size_t>(result.rows)) return;
    result.data[place] = kernel(int(y), int(pixel % result.columns), int(place % result.channels));
}

/// Queues a thread for each value of the result on a cudaStream_t.
void launch(const Kernel& kernel, const Floats& result, void* stream);

}  // namespace unshimmer::degrade::kernels
