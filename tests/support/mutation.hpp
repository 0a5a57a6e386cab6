#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <random>
#include <string>

namespace unshimmer::test {

using Random = std::mt19937_64;

/// `bytes` with one to three faults: a word swapped for an awkward or another one, or bytes changed, lost or repeated.
std::string mutated(std::string bytes, Random& random);

struct Survey {
    int accepted = 0;
    int refused = 0;
    std::string first_unnamed;  ///< the first refusal that did not name the file, with its seed

    /// Both outcomes must be seen, or the mutations never reached past the start of the parser.
    bool is_sound() const { return accepted > 0 && refused > 0 && first_unnamed.empty(); }

    friend std::ostream& operator<<(std::ostream& out, const Survey& found) {
        return out << found.accepted << " accepted, " << found.refused << " refused. " << found.first_unnamed;
    }
};

/// Calls `attempt` with `count` seeds from 0, or $UNSHIMMER_MUTATIONS for a longer search under a sanitizer.
/// To refuse its input it must throw a message that has `file_name` in it.
Survey survey(const std::string& file_name, const std::function<void(Random&)>& attempt, int count = 300);

}  // namespace unshimmer::test

#define EXPECT_SOUND(survey) EXPECT_THAT(survey, testing::Property(&unshimmer::test::Survey::is_sound, true))
