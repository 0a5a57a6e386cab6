#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace unshimmer::pairs {

/// An endless order of examples, which can be entered at any place. Each epoch is shuffled afresh. It holds the
/// lightest examples once, and the others as many times more as they are heavier, give or take one.
class Epochs {
public:
    /// There is a positive weight for each example, and at least one example.
    Epochs(std::vector<double> weights, std::uint64_t seed);

    std::int64_t length() const { return length_; }

    /// The example that is sample `number`, from 0. It is quickest to ask in order.
    std::size_t at(std::int64_t number);

private:
    void deal(std::int64_t epoch);

    std::vector<double> ends_;  ///< of each example's share of an epoch
    std::int64_t length_;
    std::uint64_t seed_;
    std::int64_t epoch_ = -1;
    std::vector<std::size_t> order_;
};

/// Which of these files are never trained on: `most` of them, or a sixth if that is fewer. Their names alone decide, so
/// every run on a folder holds out the same, whatever its seed.
std::vector<bool> held_out_of(std::span<const std::string> names, std::size_t most);

}  // namespace unshimmer::pairs
