#pragma once

#include <opencv2/core/mat.hpp>

#include "lib/pairs/dice.hpp"

/// What befalls a face besides turbulence. Pictures are square CV_8UC3 crops on the FFHQ template, and keep their size.
namespace unshimmer::pairs {

/// One kind at random: a starved codec, blocks, motion, defocus, noise, bad light, a mask or another cover, or pixels
/// that are not square.
cv::Mat damaged(const cv::Mat& face, Dice& dice);

/// What an ordinary recording does: a starved codec, and half of the time a short streak of motion before it.
cv::Mat recorded(const cv::Mat& face, Dice& dice);

/// What may be taken for a face, and shows nobody: a head upside down or on its side, a part of one, a smear, or noise.
cv::Mat no_face(const cv::Mat& face, Dice& dice);

}  // namespace unshimmer::pairs
