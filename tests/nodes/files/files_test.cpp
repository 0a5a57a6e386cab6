#include <gmock/gmock.h>

#include <random>

#include "nodes/files/csv.hpp"
#include "nodes/files/file.hpp"
#include "nodes/files/npy.hpp"
#include "tests/support/files.hpp"
#include "tests/support/full_disk.hpp"

namespace unshimmer::files {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

auto fails_with(const std::string& text) { return testing::ThrowsMessage<std::exception>(HasSubstr(text)); }

struct Files : testing::Test {
    test::TemporaryFolder folder;

    std::vector<CsvRow> parse(std::string_view text) { return read_csv(folder.write("list.csv", text)); }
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
    EXPECT_THAT([&] { late.commit(); }, fails_with("a.txt: already exists"));
    EXPECT_EQ(read_file(path), "old");

    const fs::path other = folder.write("b.txt", "old");
    EXPECT_THAT([&] { write_file(other, "new", Existing::refuse); }, fails_with("--overwrite"));
    write_file(other, "new", Existing::replace);
    EXPECT_EQ(read_file(other), "new");
}

TEST_F(Files, WhatAKilledRunLeftIsReusedAndWhatALiveOneHoldsIsNot) {
    const fs::path path = folder / std::string(255, 'n');
    const fs::path temporary = OutputFile(path, Existing::refuse).temporary_path();
    folder.write(temporary, "left by a killed run");
    OutputFile file(path, Existing::refuse);
    file.write("new");
    EXPECT_THAT([&] { write_file(path, "", Existing::refuse); }, fails_with("another run is writing it"));
    file.commit();
    EXPECT_EQ(read_file(path), "new");
}

TEST_F(Files, ImpossibleOutputsAreNamedBeforehand) {
    const fs::path file = folder.write("file", "");
    EXPECT_THAT([&] { check_output(folder.path(), Existing::replace); }, fails_with("is a folder"));
    EXPECT_THAT([&] { check_output(file / "a/b", Existing::replace); }, fails_with("file is not a folder"));
}

TEST_F(Files, AFailedWriteIsAnErrorAndLeavesNothing) {
    const test::FullDisk full(100);
    EXPECT_THAT([&] { write_file(folder / "a", std::string(200, 'x'), Existing::refuse); },
                fails_with("a: cannot write it: File too large"));
    EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(Files, ReadingNamesTheFileAndTheCause) {
    EXPECT_THAT([&] { read_file(folder / "gone"); }, fails_with("gone: cannot read it: No such file"));
    EXPECT_THAT([&] { read_file(folder.path()); }, fails_with("Is a directory"));
    EXPECT_THAT([&] { read_file(folder.write("big", "12345"), 4); }, fails_with("limit of 4 bytes"));
}

TEST_F(Files, CsvReadsTheSameHoweverItWasSaved) {
    for (const char* text : {"a.png,Ann Lee\nb.png,Bo\n", "\xEF\xBB\xBF\"a.png\",\"Ann Lee\"\r\nb.png,Bo",
                             "a.png ; Ann Lee\rb.png;Bo\r;\r", "a.png\tAnn Lee\nb.png\tBo\n\n  \n"}) {
        EXPECT_THAT(parse(text), ElementsAre(CsvRow{1, {"a.png", "Ann Lee"}}, CsvRow{2, {"b.png", "Bo"}})) << text;
    }
}

TEST_F(Files, CsvFaultsNameTheirLine) {
    EXPECT_THAT([&] { parse("\"a\nb\"\n\"c,d\n"); }, fails_with("line 3: a quote is never closed"));
    EXPECT_THAT([&] { parse("\"a\"b"); }, fails_with("line 1: text follows a closing quote"));
    EXPECT_THAT([&] { parse({"\xFF\xFEx\0", 4}); }, fails_with("UTF-16"));
}

TEST_F(Files, AnyTextSurvivesCsv) {
    const std::string alphabet = "a ,;\t\"'\r\n=-(";
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; ++trial) {
        std::vector<std::string> fields{"", "", "x"};
        for (std::string& field : fields) {
            for (auto n = random() % 5; n > 0; --n) field += alphabet[random() % alphabet.size()];
        }
        ASSERT_THAT(parse(csv_row(fields)), ElementsAre(CsvRow{1, fields}));
    }
}

TEST_F(Files, CsvNeverHoldsAFormula) {
    EXPECT_EQ(csv_row({"=1+1", "@SUM(A1)", "-0.5", "-x.png"}), "'=1+1,'@SUM(A1),-0.5,-x.png\n");
}

TEST_F(Files, NpyMatchesNumpysOwnBytes) {
    const std::vector<float> values{1, -2};
    const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2), }";
    EXPECT_EQ(to_npy(values, {1, 2}), std::string("\x93NUMPY\1\0v\0", 10) + header + std::string(58, ' ') +
                                          std::string("\n\0\0\x80\x3F\0\0\0\xC0", 9));
    EXPECT_THAT(to_npy(values, {2}), HasSubstr("'shape': (2,)"));
    EXPECT_THAT([&] { to_npy(values, {3}); }, fails_with("shape (3,)"));
}

}  // namespace
}  // namespace unshimmer::files
