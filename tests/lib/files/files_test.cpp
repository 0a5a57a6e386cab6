#include <gmock/gmock.h>

#include "lib/files/file.hpp"
#include "tests/support/files.hpp"
#include "tests/support/full_disk.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::files {
namespace {

namespace fs = std::filesystem;
using test::error_of;
using testing::HasSubstr;

struct Files : testing::Test {
    test::TemporaryFolder folder;
};

TEST_F(Files, AnOutputTakesItsNameOnlyWhenCommitted) {
    OutputFile file(folder / "new/a.txt", Existing::refuse);
    file.write("hello");
    file.seek(0, SEEK_SET);
    file.write("j");
    EXPECT_FALSE(fs::exists(file.path()));
    file.commit();
    EXPECT_EQ(read_file(file.path()), "jello");
    EXPECT_FALSE(fs::exists(file.temporary_path()));
}

TEST_F(Files, AnAbandonedOutputLeavesTheOldFileAndNothingElse) {
    const fs::path path = folder.write("a.txt", "old");
    OutputFile(path, Existing::replace).write("new");
    EXPECT_EQ(read_file(path), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Files, AFileIsReplacedOnlyOnRequest) {
    OutputFile late(folder / "a.txt", Existing::refuse);
    const fs::path path = folder.write("a.txt", "old");
    EXPECT_THAT(error_of([&] { late.commit(); }), HasSubstr("a.txt: already exists"));
    EXPECT_EQ(read_file(path), "old");

    const fs::path other = folder.write("b.txt", "old");
    EXPECT_THAT(error_of([&] { write_file(other, "new", Existing::refuse); }), HasSubstr("--overwrite"));
    write_file(other, "new", Existing::replace);
    EXPECT_EQ(read_file(other), "new");
}

TEST_F(Files, WhatAKilledRunLeftIsClearedAndWhatALiveOneHoldsIsNot) {
    const fs::path path = folder / std::string(255, 'n');
    const fs::path temporary = OutputFile(path, Existing::refuse).temporary_path();
    folder.write(temporary, "left by a killed run");
    OutputFile file(path, Existing::refuse);
    file.write("new");
    EXPECT_THAT(error_of([&] { write_file(path, "", Existing::refuse); }), HasSubstr("another run is writing it"));
    file.commit();
    EXPECT_EQ(read_file(path), "new");
}

TEST_F(Files, AReplacedFileKeepsItsModeAndIsNeverMoreOpenMeanwhile) {
    const fs::path path = folder.write("a.txt", "old");
    fs::permissions(path, fs::perms{0440});
    OutputFile file(path, Existing::replace);
    EXPECT_EQ(fs::status(file.temporary_path()).permissions(), fs::perms{0640});
    file.commit();
    EXPECT_EQ(fs::status(path).permissions(), fs::perms{0440});
}

TEST_F(Files, ALinkIsWrittenThroughAndSharesItsFilesLock) {
    const fs::path real = folder.write("store/a.txt", "old"), link = folder / "link";
    fs::create_symlink("store/a.txt", folder / "between");
    fs::create_symlink("between", link);
    OutputFile file(link, Existing::replace);
    EXPECT_THAT(error_of([&] { write_file(real, "", Existing::replace); }), HasSubstr("another run is writing it"));
    file.write("new");
    file.commit();
    EXPECT_TRUE(fs::is_symlink(link));
    EXPECT_EQ(read_file(real), "new");

    fs::remove_all(folder / "store");
    EXPECT_THAT(error_of([&] { write_file(link, "", Existing::replace); }), HasSubstr("store, which is not there"));
}

TEST_F(Files, ARunThatLostItsHiddenFileNeverCommitsAnothers) {
    const fs::path path = folder.write("a.txt", "old");
    OutputFile first(path, Existing::replace);
    fs::remove(first.temporary_path());
    const OutputFile second(path, Existing::replace);
    EXPECT_THAT(error_of([&] { first.commit(); }), HasSubstr("another run has taken over"));
    EXPECT_EQ(read_file(path), "old");
}

TEST_F(Files, ImpossibleOutputsAreNamedBeforehand) {
    const fs::path file = folder.write("file", "");
    EXPECT_THAT(error_of([&] { check_output(folder.path(), Existing::replace); }), HasSubstr("is a folder"));
    EXPECT_THAT(error_of([&] { check_output(file / "a/b", Existing::replace); }), HasSubstr("file is not a folder"));
}

TEST_F(Files, AFailedWriteIsAnErrorAndLeavesNothing) {
    const test::FullDisk full(100);
    EXPECT_THAT(error_of([&] { write_file(folder / "a", std::string(200, 'x'), Existing::refuse); }),
                HasSubstr("a: cannot write it: File too large"));
    EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(Files, ReadingNamesTheFileAndTheCause) {
    EXPECT_THAT(error_of([&] { read_file(folder / "gone"); }), HasSubstr("gone: cannot read it: No such file"));
    EXPECT_THAT(error_of([&] { read_file(folder.path()); }), HasSubstr("Is a directory"));
    EXPECT_THAT(error_of([&] { read_file(folder.write("big", "12345"), 4); }), HasSubstr("limit of 4 bytes"));
}

}  // namespace
}  // namespace unshimmer::files
