// A plugin with a kernel of its own. With `--device cuda` it runs on the stream that it is lent, and otherwise on the
// host.

#include <unshimmer/plugin.hpp>

#include "kernel.hpp"

using namespace unshimmer;

struct Vignette {
    static constexpr auto name = "vignette";
    static constexpr auto help = "Darkens each frame towards its corners.";
    Param<double> strength{"strength", 0.7, {0.0, 1.0}, "the share of the light that a corner loses"};
    Input in{"frame", "frame", needs("image")};
    Output out{"frame", "frame"};

    static void setup(Call& call) { call.use_stream(); }

    void process(Call& call) const {
        const Frame& frame = call.get(in);
        const us_tensor image = call.map(frame["image"]);  // uploaded, unless it is on the device already
        if (image.rank != 3 || (image.element != US_U8 && image.element != US_U16)) {
            throw std::invalid_argument("`image` must be a picture of 8 or 16 bits");
        }
        const BlankTensor shaded = call.make_tensor(image);
        const auto shade = image.element == US_U8 ? run<std::uint8_t> : run<std::uint16_t>;
        shade(image, shaded.data, static_cast<float>(*strength), static_cast<cudaStream_t>(call.stream()));
        call.set(out, frame.with("image", shaded.value));  // whoever reads it will wait for the kernel
    }

    template <class Sample>
    static void run(const us_tensor& image, void* shaded, float strength, cudaStream_t stream) {
        const auto length = [&](int axis) { return static_cast<int>(image.shape[axis]); };
        const Shading<Sample> shading{static_cast<const Sample*>(image.data),
                                      static_cast<Sample*>(shaded),
                                      length(0),
                                      length(1),
                                      length(2),
                                      strength};
        if (stream) {
            const cudaError_t status = launch(shading, stream);
            if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
            return;
        }
        for (int y = 0; y < shading.height; ++y) {
            for (int x = 0; x < shading.width; ++x) shading.shade(y, x);
        }
    }
};

UNSHIMMER_PLUGIN("cuda-sample", Vignette)
