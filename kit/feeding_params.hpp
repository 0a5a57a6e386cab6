#pragma once

#include <unshimmer/declare.hpp>

#include "lib/recognise/describe/feeding.hpp"

namespace unshimmer::recognise {

/// The parameters that say how an ONNX recogniser is fed, where that is not ArcFace's way.
class FeedingParams {
public:
    /// `prefix` goes before each name.
    explicit FeedingParams(const std::string& prefix = "")
        : layout_(named(prefix + "layout"), "arcface", one_of("arcface", "dlib", "ffhq"),
                  "the template that an ONNX recogniser's faces are aligned to"),
          side_(named(prefix + "side"), Feeding{}.side, {16, 1024},
                "an ONNX recogniser's input size, if its file leaves that open", "px"),
          mean_(named(prefix + "mean"), Feeding{}.mean, {0, 255},
                "what an ONNX recogniser wants taken from values of 0 to 255"),
          scale_(named(prefix + "scale"), Feeding{}.scale, {1e-4, 1}, "what it wants them multiplied by after that"),
          bgr_(named(prefix + "bgr"), false, "whether an ONNX recogniser takes blue first") {}

    Feeding operator*() const { return {template_named(*layout_), side_, mean_, scale_, bgr_}; }

private:
    static const char* named(std::string name) { return detail::Declaration::get().keep(std::move(name)); }

    Param<std::string> layout_;
    Param<int> side_;
    Param<double> mean_, scale_;
    Param<bool> bgr_;
};

}  // namespace unshimmer::recognise
