#pragma once

#include "graph/json.hpp"

namespace unshimmer::cli {

/// How a replay compares with its report.
class Difference {
public:
    enum class Degree { identical, within_tolerance, different };

    /// Of a number's size, or of 1 if that is more. Whole numbers must be equal.
    static constexpr double number_tolerance = 1e-3;
    static constexpr double least_psnr_db = 40;

    /// Whether a replay's text says what the recorded one does, although it is spelt otherwise.
    using SameText = std::function<bool(const std::string& recorded, const std::string& replayed)>;

    explicit Difference(SameText same_text) : same_text_(std::move(same_text)) {}

    void add(Degree degree, const std::string& how);

    /// Compares two trees of data. `place` says in messages where they are.
    void compare(const graph::Json& recorded, const graph::Json& replayed, const std::string& place);

    /// The same for one of an object's keys, which `replayed` may lack.
    void compare_at(const std::string& key, const graph::Json& recorded, const graph::Json& replayed,
                    const std::string& place);

    Degree degree() const { return degree_; }
    const char* verdict() const;

    /// The first few of the worst kind, and how many more there are.
    std::vector<std::string> lines() const;

private:
    bool are_equal(const graph::Json& recorded, const graph::Json& replayed) const;

    SameText same_text_;
    Degree degree_ = Degree::identical;
    std::vector<std::string> lines_;
    std::size_t count_ = 0;
};

}  // namespace unshimmer::cli
