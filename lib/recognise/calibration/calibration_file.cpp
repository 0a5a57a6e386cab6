#include "lib/recognise/calibration/calibration_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "lib/files/base64.hpp"
#include "lib/files/file.hpp"
#include "lib/network/store/catalogue.hpp"
#include "lib/recognise/calibration/blur_calibration.hpp"

namespace unshimmer::recognise {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recogniser, name, fingerprint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tail, centre, spread)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LossModel, weights, treatments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CohortCalibration::Genuine, quality, low, high_spread)

namespace {

constexpr int version = 2;

void require(bool holds, const char* fault) {
    if (!holds) throw std::runtime_error(fault);
}

std::size_t count_in(const json& record, const char* key) {
    if (!record.at(key).is_number_unsigned()) throw std::runtime_error(fmt::format("`{}` is no count", key));
    return record.at(key);
}

template <class Item>
std::string packed(const std::vector<Item>& items) {
    return files::to_base64({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
}

template <class Item>
std::vector<Item> unpacked(const json& text, std::size_t count) {
    const std::string bytes = files::from_base64(text.get_ref<const std::string&>(), count * sizeof(Item));
    std::vector<Item> items(count);
    std::ranges::copy(bytes, reinterpret_cast<char*>(items.data()));
    return items;
}

/// Far beyond what any calibration holds, and small enough that no sum of such numbers overflows.
bool is_modest(double number) { return std::abs(number) < 1e9; }

Cohort cohort_in(const json& record, std::size_t length) {
    const std::size_t count = count_in(record, "faces");
    require(count > 0 && count < (1U << 24U), "a cohort has no faces, or far too many");
    Cohort cohort{.people = unpacked<int>(record.at("people"), count), .loss = record.at("loss")};
    cohort.faces.centre = unpacked<float>(record.at("centre"), length);
    cohort.faces.scales = unpacked<float>(record.at("scales"), count);
    cohort.faces.values = unpacked<std::int8_t>(record.at("values"), count * length);
    require(is_modest(cohort.loss) && std::ranges::all_of(cohort.faces.centre, is_modest) &&
                std::ranges::all_of(cohort.faces.scales, is_modest),
            "a cohort has a number out of range");
    return cohort;
}

std::shared_ptr<Calibration> cohort_calibration(const json& file) {
    auto read = std::make_shared<CohortCalibration>();
    file.at("loss").get_to(read->loss);
    file.at("most_blur").get_to(read->most_blur);
    file.at("strangers").get_to(read->strangers);
    file.at("genuine").get_to(read->genuine);
    read->stranger_pairs = count_in(file, "stranger_pairs");
    read->genuine_people = count_in(file, "genuine_people");
    require(read->loss.weights.size() > 3 && std::ranges::all_of(read->loss.weights, is_modest),
            "its weights are too few, or out of range");
    require(read->strangers.spread > 0 && read->stranger_pairs > 0, "it has no tail of strangers");
    require(std::ranges::is_sorted(read->genuine, {}, &CohortCalibration::Genuine::quality),
            "its qualities do not rise");
    for (const CohortCalibration::Genuine& grade : read->genuine)
        require(grade.low.spread < 0 && read->genuine_people > 0, "a grade of quality has no lower tail");
    for (std::size_t i = 0; i < read->cohorts.size(); ++i)
        read->cohorts[i] = cohort_in(file.at("cohorts").at(i), read->loss.weights.size() - 3);
    return read;
}

std::shared_ptr<Calibration> blur_calibration(const json& file) {
    std::vector<BlurCalibration::Cell> cells;
    for (const json& cell : file.at("cells"))
        cells.push_back({count_in(cell, "worse"), count_in(cell, "better"), cell.at("thresholds")});
    auto read = std::make_shared<BlurCalibration>(file.at("blur_limits"), std::move(cells));
    read->method = file.at("method");
    return read;
}

}  // namespace

// A key to a line, with the long ones last, so that people can read and compare the files.
std::string to_json(const CohortCalibration& calibration) {
    json cohorts = json::array();
    for (const Cohort& cohort : calibration.cohorts) {
        cohorts.push_back({{"faces", cohort.people.size()},
                           {"loss", cohort.loss},
                           {"people", packed(cohort.people)},
                           {"centre", packed(cohort.faces.centre)},
                           {"scales", packed(cohort.faces.scales)},
                           {"values", packed(cohort.faces.values)}});
    }
    std::vector<std::string> lines;
    const auto add = [&](const char* key, const json& value) {
        lines.push_back(fmt::format(R"(  "{}": {})", key, value.dump(-1, ' ', false, json::error_handler_t::replace)));
    };
    add("version", version);
    add("recogniser", calibration.recogniser);
    add("most_blur", calibration.most_blur);
    add("stranger_pairs", calibration.stranger_pairs);
    add("strangers", calibration.strangers);
    add("genuine_people", calibration.genuine_people);
    add("genuine", calibration.genuine);
    add("loss", calibration.loss);
    add("cohorts", cohorts);
    return fmt::format("{{\n{}\n}}\n", fmt::join(lines, ",\n"));
}

std::shared_ptr<const Calibration> read_calibration(const std::filesystem::path& path) {
    const std::string text = files::read_text(path, 1 << 24);
    try {
        const auto file = json::parse(text, nullptr, true, /*ignore_comments=*/true);
        const std::size_t found = count_in(file, "version");
        if (found < 1 || found > version)
            throw std::runtime_error(fmt::format("this release reads up to version {}", version));
        const std::shared_ptr<Calibration> calibration = found == 1 ? blur_calibration(file) : cohort_calibration(file);
        calibration->recogniser = file.at("recogniser");
        return calibration;
    } catch (const std::exception& error) {
        throw std::runtime_error(fmt::format("{}: is not a usable calibration ({}); `unshimmer calibrate` makes one",
                                             path.string(), error.what()));
    }
}

// A file's name ends in the start of its recogniser's fingerprint.
std::optional<std::filesystem::path> shipped_calibration(const Recogniser& recogniser) {
    const std::string ending = fmt::format("-{:.8}.json", recogniser.fingerprint);
    for (const auto& file : std::filesystem::directory_iterator(network::shipped_models_folder() / "calibrations")) {
        if (file.path().native().ends_with(ending)) return file.path();
    }
    return {};
}

}  // namespace unshimmer::recognise
