#include <gtest/gtest.h>

#include <opencv2/core.hpp>
#include <unshimmer/opencv.hpp>

namespace unshimmer {
namespace {

TEST(MatValue, SharesItsPixelsAndKeepsThemWhileAnyPartIsHeld) {
    const cv::Mat image(4, 6, CV_16UC3, cv::Scalar(1, 2, 3));
    cv::Mat part = Value::record({{"image", image}}).image().rowRange(0, 2);
    EXPECT_EQ(part.data, image.data);
    EXPECT_EQ(part.type(), CV_16UC3);
    EXPECT_EQ(image.u->refcount, 2);
    part.release();
    EXPECT_EQ(image.u->refcount, 1);
}

TEST(MatValue, CopiesPixelsThatItCouldNotKeep) {
    std::array<float, 6> borrowed{1, 2, 3, 4, 5, 6};
    const cv::Mat view(2, 3, CV_32F, borrowed.data());
    const Value whole = view;
    const Value column = view.clone().col(1);
    borrowed.fill(0);
    EXPECT_EQ(whole.as<cv::Mat>().size(), cv::Size(3, 2));
    EXPECT_EQ(cv::sum(whole.as<cv::Mat>())[0], 21);
    EXPECT_EQ(cv::sum(column.as<cv::Mat>())[0], 7);
}

TEST(GeometryValue, ComesBackTheSame) {
    using Points = std::array<cv::Point2f, 2>;
    const Points points{{{1, 2}, {3, 4.5F}}};
    const cv::Matx23d matrix(1, 2, 3, 4, 5, 6);
    EXPECT_EQ(Value(points).as<Points>(), points);
    EXPECT_EQ(Value(matrix).as<cv::Matx23d>(), matrix);
    EXPECT_EQ(Value(cv::Rect2f(1, 2, 3, 4)).as<cv::Rect2f>(), cv::Rect2f(1, 2, 3, 4));
}

TEST(OpenCv, HooksRunWithoutIppAndLeaveTheThreadAsItWas) {
    const bool before = cv::ipp::useIPP();
    {
        const auto in_a_hook = detail::enter_hook();
        EXPECT_FALSE(cv::ipp::useIPP());
    }
    EXPECT_EQ(cv::ipp::useIPP(), before);
}

}  // namespace
}  // namespace unshimmer
