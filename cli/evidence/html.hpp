#pragma once

#include <string>
#include <string_view>
#include <vector>

/// The parts that the page is built of. Only `escaped` takes plain text: the others take HTML.
namespace unshimmer::cli::html {

std::string escaped(std::string_view text);

/// A whole page, with its styles for screen and paper.
std::string document(const std::string& title, const std::string& body);

/// The bytes of a PNG or a JPEG file, embedded.
std::string image(const std::string& bytes, const std::string& description);

std::string figure(const std::string& content, const std::string& caption, const char* kind = "");

/// Two pictures, one over the other, with a slider that wipes between them.
std::string wipe(const std::string& left, const std::string& right);

struct Row {
    std::string name, value;
};

/// A table of named values. A row with no value is left out.
std::string facts(const std::vector<Row>& rows);

}  // namespace unshimmer::cli::html
