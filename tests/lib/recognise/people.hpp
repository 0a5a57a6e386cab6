#pragma once

#include <cmath>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "lib/recognise/gallery/gallery.hpp"

namespace unshimmer::test {

/// Invents signatures that behave as a recogniser's do: blur hides who a face is, and makes all faces alike.
class People {
public:
    explicit People(unsigned seed, std::size_t length = 32) : random_(seed), length_(length) {}

    /// A new picture of a person. People of one `kin` above 0 resemble each other.
    recognise::Entry picture(int person, float blur = 0.01F, int kin = 0) {
        const std::string name = std::to_string(person);
        return {.name = name,
                .file = name + "/" + std::to_string(++pictures_),
                .method = "none",
                .signature = {descriptor(person, blur, kin), blur}};
    }

    /// A picture of each person from `first` on.
    std::vector<recognise::Entry> pictures(int count, float blur = 0.01F, int first = 0) {
        std::vector<recognise::Entry> result;
        for (int person = first; person < first + count; ++person) result.push_back(picture(person, blur));
        return result;
    }

private:
    std::vector<float> descriptor(int person, float blur, int kin) {
        std::mt19937 identity(person + 100);
        std::mt19937 family(kin);
        std::vector<float> values(length_);
        for (std::size_t i = 0; i < length_; ++i) {
            const float shared = (i == 0 ? 60 * blur : 0) + (kin > 0 ? std::copysign(0.8F, normal(family)) : 0);
            values[i] = normal(identity) + (0.2F + 60 * blur * blur) * normal(random_) + shared;
        }
        return values;
    }
    static float normal(std::mt19937& random) { return std::normal_distribution<float>()(random); }

    std::mt19937 random_;
    std::size_t length_;
    int pictures_ = 0;
};

}  // namespace unshimmer::test
