#pragma once

#include <list>
#include <span>
#include <string>
#include <vector>

#include "lib/recognise/gallery/gallery.hpp"
#include "lib/recognise/packed_rows.hpp"

namespace unshimmer::recognise {

/// A person in a gallery, scored against one face.
struct Candidate {
    std::size_t person = 0;  ///< into `Index::people`
    std::size_t row = 0;     ///< the person's closest one
    float score = 0;
};

/// A gallery laid out for searching. A person has a row for each of their entries and, if those are several, one more
/// that combines them. They score as their closest row. It refers to the entries, which must outlast it.
class Index {
public:
    enum class Names { tell_people_apart, are_one_person };

    struct Row {
        const Signature* face;
        const Entry* entry;  ///< null for a combined row
    };

    explicit Index(std::span<const Entry> entries, Names names = Names::tell_people_apart);
    Index(Index&&) noexcept = default;
    Index& operator=(Index&&) noexcept = default;

    /// The names, each once, in the order of their first entries.
    const std::vector<std::string>& people() const { return people_; }

    const std::vector<Row>& rows() const { return rows_; }
    std::span<const Row> rows_of(std::size_t person) const;

    Candidate candidate(std::size_t person, const Signature& face) const;

    /// The `top` closest people, the closest first.
    std::vector<Candidate> search(const Signature& face, std::size_t top) const;

private:
    std::vector<std::string> people_;
    std::vector<Row> rows_;
    std::vector<std::size_t> starts_;  ///< of each person's rows, and then their end
    std::list<Signature> combined_;
    PackedRows packed_;
};

}  // namespace unshimmer::recognise
