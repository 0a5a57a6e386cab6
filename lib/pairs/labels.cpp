#include "lib/pairs/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "lib/files/file.hpp"
#include "lib/pairs/reading.hpp"

namespace unshimmer::pairs {
namespace {

using Json = nlohmann::json;

constexpr std::uintmax_t most_bytes = 1U << 30U;
constexpr double farthest_px = 1e6;
constexpr auto form = R"({"NAME.jpg": [[x, y, width, height, ten landmark coordinates, score], ...], ...})";

Label label_of(const Json& row) {
    if (!row.is_array() || !std::ranges::all_of(row, &Json::is_number))
        throw std::invalid_argument("is not a list of numbers");
    if (std::ranges::any_of(row, [](const Json& item) { return std::abs(item.get<double>()) > farthest_px; }))
        throw std::invalid_argument(fmt::format("has a number over the limit of {:.0f} px", farthest_px));
    const auto numbers = row.get<std::vector<float>>();
    if (numbers.size() != 4 && numbers.size() != 14 && numbers.size() != 15) {
        throw std::invalid_argument(fmt::format(
            "has {} numbers: a face has 4 (its box), 14 (with five landmarks) or 15 (with a score)", numbers.size()));
    }
    Label label{{{numbers[0], numbers[1], numbers[2], numbers[3]}, {}, numbers.size() == 15 ? numbers[14] : 1},
                numbers.size() > 4 && numbers[4] != -1};
    if (label.face.box.width < 0 || label.face.box.height < 0)
        throw std::invalid_argument("has a negative size: a box is x, y, width, height");
    if (label.face.score < 0 || label.face.score > 1) throw std::invalid_argument("has a score outside 0 to 1");
    for (std::size_t i = 0; label.has_landmarks && i < label.face.landmarks.size(); ++i)
        label.face.landmarks.at(i) = {numbers[4 + 2 * i], numbers[5 + 2 * i]};
    return label;
}

std::vector<Label> labels_of(const std::string& name, const Json& rows) {
    if (!rows.is_array())
        throw std::invalid_argument(fmt::format("`{}` is not a list of faces: expected {}", name, form));
    std::vector<Label> labels;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        try {
            if (const Label label = label_of(rows[i]); !label.face.box.empty()) labels.push_back(label);
        } catch (const std::invalid_argument& error) {
            throw std::invalid_argument(fmt::format("face {} of `{}` {}", i + 1, name, error.what()));
        }
    }
    return labels;
}

std::vector<Photograph> photographs_in(const std::filesystem::path& folder, const Json& all) {
    if (!all.is_object()) throw std::invalid_argument(fmt::format("expected {}", form));
    if (all.value("version", Json(1)) != 1)
        throw std::invalid_argument("its `version` is not 1, which this release reads");
    std::vector<Photograph> photographs;
    for (const auto& [name, rows] : all.items()) {
        if (name != "version") photographs.push_back({name, folder / name, labels_of(name, rows), {}});
    }
    if (photographs.empty()) throw std::invalid_argument("lists no picture");
    return photographs;
}

}  // namespace

cv::Mat picture_of(const Photograph& photograph) {
    return photograph.kept.empty() ? read_rgb(photograph.file) : photograph.kept;
}

std::vector<Photograph> read_labels(const std::filesystem::path& folder) {
    if (!is_directory(folder)) throw std::runtime_error(folder.string() + ": is not a folder");
    const std::filesystem::path file = folder / "faces.json";
    if (!exists(file)) {
        throw std::runtime_error(
            fmt::format("{}: there is no faces.json, which labels a detector's pictures: {}", folder.string(), form));
    }
    try {
        return photographs_in(folder, Json::parse(files::read_text(file, most_bytes), nullptr, true, true));
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        throw std::runtime_error(fmt::format("{}: {}", file.string(), cause.substr(cause.find(' ') + 1)));
    } catch (const std::invalid_argument& error) {
        throw std::runtime_error(fmt::format("{}: {}", file.string(), error.what()));
    }
}

}  // namespace unshimmer::pairs
