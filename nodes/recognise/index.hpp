#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

#include "nodes/recognise/gallery.hpp"

namespace unshimmer::recognise {

/// A person in a gallery, scored against one face.
struct Candidate {
    std::size_t person = 0;  ///< into `Index::people`
    std::size_t entry = 0;   ///< the person's closest entry in the gallery
    float score = 0;
};

/// A gallery laid out for searching. A score is the cosine between two descriptors.
class Index {
public:
    explicit Index(std::span<const Entry> entries);

    /// The names, each once, in the order of their first entries.
    const std::vector<std::string>& people() const { return people_; }

    /// The score against each entry.
    std::vector<float> scores(const Signature& face) const;

    /// One candidate for each person, in the order of `people`.
    std::vector<Candidate> candidates(const Signature& face) const;

    /// The `top` closest people, the closest first.
    std::vector<Candidate> search(const Signature& face, std::size_t top) const;

private:
    cv::Mat descriptors_;  ///< a unit row for each entry
    std::vector<std::size_t> owners_;
    std::vector<std::string> people_;
};

/// The score that an index would give one pair.
float score(const Signature& a, const Signature& b);

}  // namespace unshimmer::recognise
