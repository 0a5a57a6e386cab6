#pragma once

#include <unshimmer/opencv.hpp>

#include "lib/recognise/signature.hpp"

/// A face's `embedding` is a record of `descriptor` (a tensor of floats), `blur`, `treatment`, and the
/// `recogniser` and `fingerprint` of the network that made it. Any plugin may make one.
namespace unshimmer::recognise {

inline Value embedding_value(const Signature& signature, const Recogniser& recogniser) {
    return Value::record({{"descriptor", cv::Mat(signature.descriptor, true)},
                          {"blur", signature.blur},
                          {"treatment", signature.treatment},
                          {"recogniser", recogniser.name},
                          {"fingerprint", recogniser.fingerprint}});
}

inline Signature signature_in(const Value& embedding) {
    return {embedding.image("descriptor"), embedding.get<float>("blur"),
            embedding.get_or<std::string>("treatment", "")};
}

inline Recogniser recogniser_in(const Value& embedding) {
    return {embedding.get<std::string>("recogniser"), embedding.get<std::string>("fingerprint")};
}

}  // namespace unshimmer::recognise
