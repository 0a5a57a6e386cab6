#include "lib/train/torch/chips.hpp"

namespace unshimmer::train {

cv::Matx23d between_templates(imaging::Template from, imaging::Template to) {
    const auto points = [](imaging::Template layout) {
        return imaging::transformed(imaging::shifting({-0.5, -0.5}), imaging::template_points(layout, 2));
    };
    return imaging::similarity(points(from), points(to));
}

at::Tensor resampled(const at::Tensor& maps, const cv::Matx23d& to_maps, int side) {
    constexpr int bilinear = 0, zeros_outside = 0;
    const cv::Matx23f transform = to_maps;
    // The copy is queued: from pageable memory CUDA stages it before it returns.
    const at::Tensor on_device =
        at::tensor(at::ArrayRef(transform.val)).view({1, 2, 3}).to(maps.options(), /*non_blocking=*/true);
    const at::Tensor grid = at::affine_grid_generator(on_device, {1, 1, side, side}, /*align_corners=*/false);
    return at::grid_sampler_2d(maps, grid.expand({maps.size(0), -1, -1, -1}), bilinear, zeros_outside, false);
}

at::Tensor chips_of(const at::Tensor& faces, const recognise::Feeding& feeding) {
    constexpr int largest_px = 256;  // of which a chip skips no pixels
    const at::Tensor small = faces.size(2) > largest_px ? at::avg_pool2d(faces, faces.size(2) / largest_px) : faces;
    const at::Tensor chips = resampled(feeding.bgr ? small.flip(1) : small,
                                       between_templates(feeding.layout, imaging::Template::ffhq), feeding.side);
    return (chips * (127.5 * feeding.scale)).add_((127.5 - feeding.mean) * feeding.scale);
}

}  // namespace unshimmer::train
