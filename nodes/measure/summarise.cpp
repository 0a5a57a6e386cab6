// Gives the run's summary `pictures`, the mean of each number in `scores`, and `fid`. Every frame counts as a picture,
// and a clip that fails counts for nothing. A mean over fewer than all the pictures has their count beside it, as
// NAME_pictures.

#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "kit/result_file.hpp"
#include "lib/measure/frechet.hpp"
#include "lib/measure/score_table.hpp"

namespace unshimmer::measure {
namespace {

struct Summarise {
    static constexpr auto name = "summarise";
    static constexpr auto help = "Averages the scores of all frames, finds FID, and writes each frame's scores.";
    static constexpr auto concurrency = Concurrency::serial;

    files::ResultFile file{"scores", "a CSV or .npy file for each frame's scores"};
    Input scores{"scores", "scores"};

    std::vector<ScoreRow> rows;
    cv::Mat features, reference_features;
    Value feature_network;

    void setup(Call&) const { file.check(); }

    static std::vector<Value> open(Call&) { return {}; }

    void process(std::vector<Value>& records, Call& call) const { records.push_back(call.get(scores)); }

    void close(const std::vector<Value>& records, Call& call) {
        if (call.ending() == Ending::failed) return;
        for (std::int64_t tick = 0; const Value& record : records) {
            ScoreRow& row = rows.emplace_back(call.clip().get<std::string>("name"), record.get_or("frame", tick++));
            for (const auto& [key, value] : record.fields()) {
                if (value.kind() == Kind::number && key != "frame") row.scores[key] = value.as<double>();
            }
            if (!record.has("features")) continue;
            features.push_back(record.image("features").row(0));
            reference_features.push_back(record.image("features").row(1));
            feature_network = record["feature_network"];
        }
    }

    Value finish(Call& call) const {
        std::vector<Field> summary{{"pictures", rows.size()}};
        const auto add = [&](const std::string& metric, double value, std::size_t count) {
            summary.push_back({metric, value});
            if (count < rows.size()) summary.push_back({metric + "_pictures", count});
        };
        for (const auto& [metric, average] : averages_of(rows)) add(metric, average.mean(), average.count);
        if (features.rows >= 2) {
            add("fid", frechet_distance(features, reference_features), features.rows);
            summary.push_back({"fid_features", feature_network});
        }
        if (call.ending() != Ending::stopped && !rows.empty()) {
            file.write([&](const std::string& path) { return path.ends_with(".npy") ? to_npy(rows) : to_csv(rows); });
        }
        return Value::record(summary);
    }
};

}  // namespace

UNSHIMMER_NODE(Summarise)

}  // namespace unshimmer::measure
