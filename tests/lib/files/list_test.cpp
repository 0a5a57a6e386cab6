#include "lib/files/list.hpp"

#include <gmock/gmock.h>

#include "lib/files/names.hpp"
#include "lib/files/text.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::files {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct List : testing::Test {
    List() {
        for (const char* name : {"a.png", "b.png", "clip/1.png"}) folder.write(name, "");
    }

    /// Each row as "path=subject".
    std::vector<std::string> read(const std::string& text) const {
        std::vector<std::string> rows;
        for (const ListedPath& row : read_list(folder.write("list.csv", text)))
            rows.push_back(row.path.lexically_relative(folder.path()).string() + "=" + row.subject);
        return rows;
    }

    test::TemporaryFolder folder;
};

TEST_F(List, ReadsTheSameHoweverASpreadsheetSavedIt) {
    for (const char* text : {
             "Watch-list\n\nPath;Subject\na.png;Ann Lee\nb.png;José\n",
             "Watch-list, May\nExported;2020-05-01\n;\nFile name;Person\na.png;Ann Lee\nb.png;José\n",
             "sep=|\r\npath|subject\r\na.png|Ann Lee\r\nb.png|José\r\n",
             "\"sep=;\"\na.png;Ann Lee\nb.png;José\n",
             "#,\"Date of\nbirth\",NAME,PHOTO,\n1,,Ann Lee,a.png,\n2,,José,b.png,\n",
             ",path,name,subject\n0,a.png,x,Ann Lee\n1,b.png,y,José\n",
             "path,subject\u00A0\na.png,Ann\u00A0Lee\u00A0,\n# a, b, c\nb.png,\" Jose\u0301\"\n",
         }) {
        EXPECT_THAT(read(text), ElementsAre("a.png=Ann Lee", "b.png=José")) << text;
    }
}

TEST_F(List, ARowIsNoHeaderForHavingAColumnsName) {
    EXPECT_THAT(read("clip,Ann\nb.png,Photo\n"), ElementsAre("clip=Ann", "b.png=Photo"));
    EXPECT_THAT(read("clip,name\na.png,Ann\n"), ElementsAre("a.png=Ann"));
    EXPECT_THAT(read("path\na.png\n"), ElementsAre("a.png="));
}

TEST_F(List, WhatCouldOnlyBeGuessedIsRefusedWithItsLine) {
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"file,camera,identity\na.png,cam1,Ann\n", "line 1: no column is called `subject`"},
             {"foto,wer\na.png,Ann\n", "line 1: `foto` is no file"},
             {"path,person,name\na.png,1,Ann\n", "line 1: the columns `person` and `name`"},
             {"path,subject,Subject\na.png,1,Ann\n", "line 1: the columns `subject` and `Subject`"},
             {"path,subject\na.png,Lee, Ann\n", "line 2: it has 3 fields"},
             {"path,subject,\na.png,Lee, Ann\n", "line 2: it has 3 fields"},
             {"path,subject,note\na.png,Lee, Ann,\n", "line 2: it has 4 fields"},
             {"a.png,Bo\nb.png,Lee, Ann\n", "line 2: it has 3 fields"},
             {"path,subject\na.png,Jos\xE9\n", "line 2: `Jos\\xe9` is not UTF-8"},
             {"gone.png,Ann\npath,subject\nb.png,Bo\n", "line 1: `gone.png` is above the header"},
             {"path,subject\na.png,#N/A\n", "line 2: `#N/A` is a spreadsheet's error"},
             {"path,subject\n#REF!,Ann\n", "line 2: `#REF!` is a spreadsheet's error"},
             {"path,subject\na.png,1.23E+15\n", "line 2: `1.23E+15` is a spreadsheet's error or rounded number"},
             {"id,path,subject\n#1,a.png,Ann\n", "line 2: `#1` may start a comment"},
             {"path,subject\n,Ann\n", "line 2: it has no path"}}) {
        EXPECT_THAT(test::error_of([&] { read(text); }), HasSubstr("list.csv, " + message));
    }
}

TEST(Names, ThatDifferOnlyInBytesThatAreNotUtf8StayApart) {
    EXPECT_EQ(normal_name("Jos\xE9 L"), "Jos\\xe9 L");
    EXPECT_EQ(normal_name("Jos\xE8"), "Jos\\xe8");
}

TEST(Printable, KeepsEveryScriptAndObeysNothing) {
    EXPECT_EQ(printable("Zoë 李 👩\u200D💻 a\\b"), "Zoë 李 👩\u200D💻 a\\b");
    EXPECT_EQ(printable("a\n\r\x1B[2K\u009B\u2028\x9B"), "a\\n\\x0d\\x1b[2K\\u009b\\u2028\\x9b");
}

}  // namespace
}  // namespace unshimmer::files
