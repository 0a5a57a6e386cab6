#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>

struct AVTXContext;

namespace unshimmer::degrade {

/// Fourier transforms of square complex tiles, on libav's vectorised FFT, which is several times as fast as `cv::dft`.
/// A spectrum is transposed, and neither way scales. One object serves one thread at a time.
class Fourier {
public:
    /// The side is the least quick one from `least_side` on.
    explicit Fourier(int least_side);

    int side() const { return scratch_.rows; }

    /// Both work in place, on a whole matrix of that side.
    void forward(cv::Mat2f& tile) { transform(forward_, tile); }
    void inverse(cv::Mat2f& spectrum) { transform(inverse_, spectrum); }

private:
    struct Plan {
        Plan(int side, bool inverse);

        std::unique_ptr<AVTXContext, void (*)(AVTXContext*)> context;
        void (*run)(AVTXContext*, void* out, void* in, std::ptrdiff_t stride) = nullptr;
    };
    void transform(const Plan& plan, cv::Mat2f& tile);

    cv::Mat2f scratch_;
    Plan forward_, inverse_;
};

}  // namespace unshimmer::degrade
