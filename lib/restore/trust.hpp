#pragma once

#include <opencv2/core/mat.hpp>

/// How far a generative restorer may be trusted with a face. Each figure is 1 for a face like those that restorers
/// learn from, and falls smoothly to 0, so that nothing pops in a video.
namespace unshimmer::restore {

/// A detector's score for a CV_32FC3 crop on the FFHQ template, lowered if that is in colour and the face has none of
/// skin's warmth. Detectors also learn from grey pictures, and so take little notice of colour. A clear face still
/// scores high in any light.
float score_given_colour(float score, const cv::Mat& crop);

/// By a second opinion's score that it is a face at all. It is 0 up to `least_score`.
float trust_by_score(float score, float least_score);

/// By how far the head is turned, as `face::turn_of` gives it. Restorers draw a frontal face's features on a turned
/// one.
float trust_by_turn(float turn);

/// By motion blur, in a CV_32FC3 crop on the FFHQ template. Restorers take a streak's two ends for two edges.
float trust_by_streaks(const cv::Mat& crop);

}  // namespace unshimmer::restore
