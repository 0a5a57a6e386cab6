#pragma once

// OpenCV's types as values. No OpenCV object crosses the plugin boundary, so a plugin may use any version of it.

#include <algorithm>
#include <opencv2/core/mat.hpp>
#include <unshimmer/value.hpp>
#include <unshimmer/without_ipp.hpp>

namespace unshimmer {

namespace detail {

/// The hooks of a plugin that includes this file run `WithoutIpp`.
__attribute__((visibility("hidden"))) inline const bool hooks_are_without_ipp = [] {
    enter_hook = []() -> std::shared_ptr<void> { return std::make_shared<WithoutIpp>(); };
    return true;
}();

/// Lets a cv::Mat, and every copy and part of it, keep the tensor that holds its pixels.
class TensorKeeper : public cv::MatAllocator {
public:
    static void attach(cv::Mat& mat, const Value& tensor) {
        static const TensorKeeper keeper;
        auto kept = std::make_unique<Value>(tensor);
        mat.u = new cv::UMatData(&keeper);
        mat.u->data = mat.u->origdata = mat.data;
        mat.u->size = mat.total() * mat.elemSize();
        mat.u->refcount = 1;
        mat.u->userdata = kept.release();
    }

    void deallocate(cv::UMatData* data) const override {
        delete static_cast<Value*>(data->userdata);
        delete data;
    }
    cv::UMatData* allocate(int, const int*, int, void*, size_t*, cv::AccessFlag, cv::UMatUsageFlags) const override {
        return nullptr;
    }
    bool allocate(cv::UMatData*, cv::AccessFlag, cv::UMatUsageFlags) const override { return false; }
};

}  // namespace detail

/// A tensor whose last axis is the channels; an empty matrix is nothing. Both ways the pixels are shared, not copied,
/// so write neither to a matrix that came from a value nor to one that went into one.
template <>
struct Converter<cv::Mat> {
    static_assert(CV_8U == US_U8 && CV_16U == US_U16 && CV_32F == US_F32 && CV_16F == US_F16);

    static Value to_value(const cv::Mat& mat) {
        if (mat.empty()) return {};
        if (mat.dims >= US_MAX_RANK) throw std::invalid_argument("a matrix has too many axes to be a tensor");
        auto owner = std::make_unique<cv::Mat>(mat.u && mat.isContinuous() ? mat : mat.clone());
        us_tensor tensor{sizeof tensor, mat.depth(), US_HOST, mat.dims + 1, {}, owner->data};
        std::copy_n(mat.size.p, mat.dims, tensor.shape);
        tensor.shape[mat.dims] = mat.channels();
        return Value::adopt(
            host().make_tensor(&tensor, owner.release(), [](void* kept) { delete static_cast<cv::Mat*>(kept); }));
    }

    static cv::Mat from_value(const Value& value) {
        const us_tensor tensor = value.map();
        std::vector<int> sizes(tensor.shape, tensor.shape + tensor.rank);
        int channels = 1;
        if (sizes.size() > 2 && sizes.back() <= CV_CN_MAX) {
            channels = sizes.back();
            sizes.pop_back();
        }
        cv::Mat mat(sizes, CV_MAKETYPE(tensor.element, channels), const_cast<void*>(tensor.data));
        detail::TensorKeeper::attach(mat, value);
        return mat;
    }
};

/// [x, y]
template <class T>
struct Converter<cv::Point_<T>> {
    static Value to_value(const cv::Point_<T>& point) { return std::array{point.x, point.y}; }
    static cv::Point_<T> from_value(const Value& value) {
        const auto [x, y] = value.as<std::array<T, 2>>();
        return {x, y};
    }
};

/// [x, y, width, height]
template <class T>
struct Converter<cv::Rect_<T>> {
    static Value to_value(const cv::Rect_<T>& box) { return std::array{box.x, box.y, box.width, box.height}; }
    static cv::Rect_<T> from_value(const Value& value) {
        const auto [x, y, width, height] = value.as<std::array<T, 4>>();
        return {x, y, width, height};
    }
};

/// A list of the elements, row by row.
template <class T, int Rows, int Columns>
struct Converter<cv::Matx<T, Rows, Columns>> {
    using Matrix = cv::Matx<T, Rows, Columns>;
    static Value to_value(const Matrix& matrix) { return std::to_array(matrix.val); }
    static Matrix from_value(const Value& value) { return Matrix(value.as<std::array<T, Matrix::channels>>().data()); }
};

}  // namespace unshimmer
