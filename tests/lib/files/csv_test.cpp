#include "lib/files/csv.hpp"

#include <gmock/gmock.h>

#include <random>

#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::files {
namespace {

using test::error_of;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<CsvRow> parse(std::string_view text) { return read_csv(test::TemporaryFolder().write("list.csv", text)); }

TEST(Csv, ReadsTheSameHoweverItWasSaved) {
    for (const char* text : {"a.png,Ann Lee\nb.png,Bo\n", "\xEF\xBB\xBF\"a.png\",\"Ann Lee\"\r\nb.png,Bo",
                             "a.png ; Ann Lee\rb.png;Bo\r;\r", "a.png\tAnn Lee\nb.png\tBo\n\n  \n"}) {
        EXPECT_THAT(parse(text), ElementsAre(CsvRow{1, {"a.png", "Ann Lee"}}, CsvRow{2, {"b.png", "Bo"}})) << text;
    }
}

TEST(Csv, FaultsNameTheirLine) {
    EXPECT_THAT(error_of([] { parse("\"a\nb\"\n\"c,d\n"); }), HasSubstr("line 3: a quote is never closed"));
    EXPECT_THAT(error_of([] { parse("\"a\"b"); }), HasSubstr("line 1: text follows a closing quote"));
    EXPECT_THAT(error_of([] { parse({"\xFF\xFEx\0", 4}); }), HasSubstr("UTF-16"));
}

TEST(Csv, KeepsAnyText) {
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

TEST(Csv, NeverHoldsAFormula) {
    EXPECT_EQ(csv_row({"=1+1", "@SUM(A1)", "-0.5", "-x.png"}), "'=1+1,'@SUM(A1),-0.5,-x.png\n");
}

}  // namespace
}  // namespace unshimmer::files
