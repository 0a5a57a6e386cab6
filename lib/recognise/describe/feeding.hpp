#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "lib/imaging/geometry.hpp"
#include "lib/network/builder/onnx.hpp"

namespace unshimmer::recognise {

/// How a recogniser takes a face: cut out on a template, as (value from 0 to 255 - mean) * scale.
/// The defaults are ArcFace's.
struct Feeding {
    imaging::Template layout = imaging::Template::arcface;
    int side = 112;  ///< a model that fixes its own size overrides this
    double mean = 127.5;
    double scale = 1 / 127.5;
    bool bgr = false;
};

/// The template that a parameter calls "arcface", "dlib" or "ffhq".
imaging::Template template_named(std::string_view name);

/// The side of an ONNX recogniser's input, or `open_side` if its file leaves that open. Throws, with what was expected,
/// for another signature.
int input_side(const network::OnnxModel& model, int open_side);

/// A network's input for CV_32FC3 RGB chips, from 0 to 1, that are already on its template.
network::Tensor batch_of(std::span<const cv::Mat> chips, const Feeding& feeding);

}  // namespace unshimmer::recognise
