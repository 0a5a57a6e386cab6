#include "lib/recognise/gallery/gallery.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "lib/recognise/gallery/index.hpp"
#include "tests/lib/recognise/people.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::recognise {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

Gallery small_gallery() {
    return {{"net", "abc"},
            {{"Zoë", "z.png", "gan", true, {{1, 2}, 0.5, "fuse, gan-invert"}, Signature{{-1, -2}, 0.25}}},
            {{"x", "x.png", "no face"}}};
}

/// What the first release wrote for `small_gallery`. Every later release must read it.
const std::string first_version =
    "unshimmer gallery\n\1\0\0\0\3\0\0\0net\3\0\0\0abc\2\0\0\0\1\0\0\0"
    "\4\0\0\0Zoë\5\0\0\0z.png\3\0\0\0gan\3\0\0\0"
    "\0\0\0\x3f\0\0\x80\x3f\0\0\0\x40"
    "\0\0\x80\x3e\0\0\x80\xbf\0\0\0\xc0"
    "\1\0\0\0\1\0\0\0x\5\0\0\0x.png\7\0\0\0no face"
    "\xd1\x52\xb9\x10"s;

Gallery reread(const std::string& bytes) {
    const test::TemporaryFolder folder;
    return read_gallery(folder.write("people.gallery", bytes));
}

TEST(Gallery, OpensAFileOfTheFirstVersion) {
    const Gallery gallery = reread(first_version);
    EXPECT_EQ(gallery.recogniser.fingerprint, "abc");
    EXPECT_EQ(gallery.entries, small_gallery().entries);
    EXPECT_EQ(gallery.misses, small_gallery().misses);
}

TEST(Gallery, ReadsWhatItWrites) {
    Gallery gallery{{"net", "abc"}, test::People(1).pictures(20), small_gallery().misses};
    gallery.entries[3].raw = gallery.entries[4].signature;
    EXPECT_EQ(reread(to_bytes(gallery)).entries, gallery.entries);
    EXPECT_EQ(reread(to_bytes(gallery)).misses, gallery.misses);
}

TEST(Gallery, RefusesEveryTruncationAndEveryChangedByte) {
    const auto refused = ThrowsMessage<std::runtime_error>(AllOf(HasSubstr("people.gallery"), HasSubstr("damaged")));
    for (std::size_t at = 0; at < first_version.size(); ++at) {
        std::string changed = first_version;
        changed[at] ^= 0x10;
        EXPECT_THAT([&] { reread(changed); }, refused) << at;
        EXPECT_THAT([&] { reread(first_version.substr(0, at)); }, refused) << at;
    }
}

TEST(Gallery, RefusesNumbersThatAreNotFinite) {
    Gallery gallery = small_gallery();
    gallery.entries[0].signature.descriptor[1] = std::numeric_limits<float>::quiet_NaN();
    EXPECT_THAT([&] { reread(to_bytes(gallery)); }, ThrowsMessage<std::runtime_error>(HasSubstr("not finite")));
}

TEST(Gallery, KnowsARecogniserByItsFingerprintAlone) {
    EXPECT_NO_THROW(check_recogniser("g", {"old name", "abc"}, {"new name", "abc"}));
    EXPECT_THAT(([] { check_recogniser("g", {"first", "abc"}, {"second", "abd"}); }),
                ThrowsMessage<std::runtime_error>(AllOf(HasSubstr("first"), HasSubstr("second"))));
}

TEST(Index, ScoresAreSymmetricAndAFaceScoresOneAgainstItself) {
    test::People people(2);
    for (const float blur : {0.0F, 0.03F, 0.08F, 0.5F}) {
        const Signature a = people.picture(1, blur).signature;
        const Signature b = people.picture(2, 0.02F).signature;
        EXPECT_NEAR(score(a, a), 1, 1e-6);
        EXPECT_NEAR(score(a, b), score(b, a), 1e-6);
    }
}

TEST(Index, ListsEachPersonOnceByTheirClosestEntry) {
    test::People people(3);
    std::vector<Entry> entries = people.pictures(50);
    entries.push_back(people.picture(7));
    const Index index(entries);

    const std::vector<Candidate> found = index.search(entries.back().signature, 1000);
    ASSERT_EQ(found.size(), 50);
    EXPECT_EQ(index.people()[found[0].person], "7");
    EXPECT_EQ(index.rows()[found[0].row].entry, &entries.back());
    EXPECT_TRUE(std::ranges::is_sorted(found, std::greater{}, &Candidate::score));
    EXPECT_EQ(index.search(entries.back().signature, 3).size(), 3);
}

TEST(Index, FindsExactlyWhoAFullSearchFinds) {
    test::People people(4, 100);
    const std::vector<Entry> entries = people.pictures(3000, 0.1F);
    const Index index(entries);
    for (const Entry& probe : people.pictures(10, 0.1F, 5000)) {
        std::vector<float> all;
        all.reserve(entries.size());
        for (const Entry& entry : entries) all.push_back(score(probe.signature, entry.signature));
        std::ranges::sort(all, std::greater());
        for (std::size_t rank = 0; const Candidate& found : index.search(probe.signature, 20))
            EXPECT_EQ(found.score, all[rank++]);
    }
}

TEST(Index, SeveralPoorReferencesAreBetterThanAnyOfThem) {
    test::People people(5);
    const std::vector entries{people.picture(1, 0.1F), people.picture(1, 0.1F), people.picture(1, 0.1F)};
    const Signature probe = people.picture(1, 0.1F).signature;
    const float together = Index(entries).search(probe, 1).at(0).score;
    for (const Entry& entry : entries) EXPECT_GT(together, score(probe, entry.signature));
}

TEST(Combined, AShortOrBlurredDescriptorCountsForLess) {
    const Signature good{{1, 0}, 0.01F};
    EXPECT_GT(score(combined(std::vector{good, Signature{{0, 0.4F}, 0.01F}}), good), 0.98);
    EXPECT_GT(score(combined(std::vector{good, Signature{{0, 1}, 0.2F}}), good), 0.98);
}

}  // namespace
}  // namespace unshimmer::recognise
