#include "kit/lent_stream.hpp"

#include <algorithm>
#include <stdexcept>

namespace unshimmer::degrade {

cv::cuda::GpuMat LentDevice::blank(cv::Size size, int type) {
    made_.push_back(call_->make_tensor(CV_MAT_DEPTH(type), {size.height, size.width, CV_MAT_CN(type)}));
    return {size, type, made_.back().data};
}

cv::cuda::GpuMat LentDevice::mapped(const Value& tensor) {
    const us_tensor view = call_->map(tensor);
    const std::int64_t channels = view.rank == 3 ? view.shape[2] : 1;
    if (view.rank < 2 || view.rank > 3 || channels > 4) {
        throw std::invalid_argument("the image is not a tensor of rows, columns and up to 4 channels");
    }
    return {static_cast<int>(view.shape[0]), static_cast<int>(view.shape[1]),
            CV_MAKETYPE(view.element, static_cast<int>(channels)), const_cast<void*>(view.data)};
}

const Value& LentDevice::value_of(const cv::cuda::GpuMat& matrix) const {
    const auto found = std::ranges::find(made_, static_cast<void*>(matrix.data), &BlankTensor::data);
    if (found == made_.end()) throw std::logic_error("this call did not make that matrix");
    return found->value;
}

}  // namespace unshimmer::degrade
