#include "lib/recognise/gallery/change.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <set>
#include <thread>

#include "tests/support/files.hpp"

namespace unshimmer::recognise {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Signature one_face{{1, 0}}, another_face{{0, 1}};

Gallery holding(const std::string& name, const std::string& file, const Signature& face) {
    return {{"net", "abc"}, {{.name = name, .file = file, .signature = face}}};
}

TEST(Append, AFileThatNowGivesNoFaceKeepsItsEntry) {
    Gallery gallery = holding("ann", "1", one_face);
    EXPECT_THAT(append(gallery, {.misses = {{"ann", "1", "it could not be read"}}}),
                ElementsAre(HasSubstr("`ann` keeps")));
    EXPECT_EQ(to_bytes(gallery), to_bytes(holding("ann", "1", one_face)));
}

TEST(Append, AFileThatNowGivesAFaceIsNoLongerAMiss) {
    Gallery gallery{.misses = {{"ann", "1", "no face was found"}}};
    EXPECT_THAT(append(gallery, holding("ann", "1", one_face)), IsEmpty());
    EXPECT_EQ(to_bytes(gallery), to_bytes(holding("ann", "1", one_face)));
}

TEST(Append, APathThatIsReusedForSomeoneElseKeepsBothPeople) {
    Gallery gallery = holding("ann", "1", one_face);
    EXPECT_THAT(append(gallery, holding("bob", "1", another_face)),
                ElementsAre(AllOf(HasSubstr("`ann`"), HasSubstr("`bob`"))));
    EXPECT_THAT(append(gallery, holding("bob", "1", another_face)), IsEmpty());
    EXPECT_THAT(gallery.entries, ElementsAre(holding("bob", "1", another_face).entries[0],
                                             holding("ann", "1 (replaced)", one_face).entries[0]));
}

TEST(Append, ANewNameOrANewFaceForAFileIsTakenAndSaid) {
    Gallery gallery = holding("anne", "1", one_face);
    EXPECT_THAT(append(gallery, holding("ann", "1", one_face)),
                ElementsAre("1: was enrolled as `anne`, and is now called `ann`"));
    EXPECT_THAT(append(gallery, holding("ann", "1", another_face)), ElementsAre(HasSubstr("its face has changed")));
    EXPECT_EQ(gallery.entries, holding("ann", "1", another_face).entries);
}

/// Starts a process that adds one person, and dawdles between reading the gallery and writing it.
pid_t start_append(const fs::path& path, const std::string& name) {
    const pid_t process = fork();
    if (process != 0) return process;
    try {
        write_gallery(path, files::Existing::replace, [&] {
            Gallery gallery = fs::exists(path) ? read_gallery(path) : Gallery();
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            append(gallery, holding(name, name, one_face));
            return gallery;
        });
    } catch (const std::exception&) {
        std::_Exit(1);
    }
    std::_Exit(0);
}

TEST(WriteGallery, EightAppendsAtOnceWithSomeKilledLoseNobodyWhoseRunSucceeded) {
    const test::TemporaryFolder folder;
    const fs::path path = folder / "people.gallery";
    std::mt19937 random(1);
    std::set<std::string> promised;
    int killed = 0;
    for (int round = 0; round < 15; ++round) {
        std::vector<std::pair<pid_t, std::string>> runs;
        for (int i = 0; i < 8; ++i) {
            const std::string name = std::to_string(8 * round + i);
            runs.emplace_back(start_append(path, name), name);
        }
        for (int i = 0; i < 3; ++i) {
            std::this_thread::sleep_for(std::chrono::microseconds(random() % 4000));
            kill(runs[random() % runs.size()].first, SIGKILL);
        }
        for (const auto& [process, name] : runs) {
            int status = 0;
            ASSERT_EQ(waitpid(process, &status, 0), process);
            if (status == 0) promised.insert(name);
            if (WIFSIGNALED(status)) ++killed;
            EXPECT_TRUE(status == 0 || WIFSIGNALED(status)) << name << " failed";
        }
        std::set<std::string> enrolled;
        for (const Entry& entry : read_gallery(path).entries) enrolled.insert(entry.name);
        ASSERT_TRUE(std::ranges::includes(enrolled, promised)) << "round " << round;
    }
    EXPECT_GT(killed, 0);

    write_gallery(path, files::Existing::replace, [&] { return read_gallery(path); });
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1) << "what the killed runs left stays";
}

}  // namespace
}  // namespace unshimmer::recognise
