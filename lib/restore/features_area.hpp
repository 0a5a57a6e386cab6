#pragma once

#include <opencv2/core/types.hpp>

namespace unshimmer::restore {

/// The part of a crop on the FFHQ template from the brows to the chin, and from cheek to cheek.
inline cv::Rect features_area(cv::Size crop) {
    return {crop.width / 4, crop.height * 9 / 32, crop.width / 2, crop.height * 18 / 32};
}

}  // namespace unshimmer::restore
