#include "sink.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <bit>
#include <unshimmer/opencv.hpp>

#include "kit/networks.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/train/print_line.hpp"

namespace unshimmer::train {

namespace {

Value record_of(const Figures& figures) {
    Value record = Value::record();
    for (const auto& [name, value] : figures) record = record.with(name, value);
    return record;
}

/// The `lib` that holds this plugin's folder.
std::filesystem::path library_folder() {
    Dl_info plugin{};
    dladdr(reinterpret_cast<const void*>(&library_folder), &plugin);
    return std::filesystem::path(plugin.dli_fname).parent_path().parent_path();
}

/// What has more channels than a picture stays as it is.
cv::Mat picture_of(const cv::Mat& picture) {
    return picture.type() == CV_8UC3 || picture.channels() > 3 ? picture : imaging::converted(picture, CV_32FC3);
}

}  // namespace

Sink::Sink(const Kind& kind)
    : kind_(kind), samples_(kind.port, kind.port, kind.given ? needs(kind.given, kind.wanted) : needs(kind.wanted)) {}

void Sink::begin(Call& call, const Recipe& recipe, const Optimising& usual) {
    const bool muon = *optimiser_ ? *optimiser_ == "muon" : usual.muon;
    TrainingLoop::Options options{
        .network = kind_.network,
        .output = *output_,
        .resume = resume_,
        .overwrite = overwrite_,
        .schedule = {rate_->value_or(muon ? usual.muon_rate : usual.adam_rate), warmup_, anneal_},
        .review_seconds = *review_minutes_ * 60,
        .review_steps = review_steps_,
        .tell = quiet_ ? nullptr : print_line};
    Basics basics{.build = *layout_ == "tiny" ? network::Build::tiny : network::Build::standard,
                  .muon = muon,
                  .averaging = averaging_->value_or(usual.averaging),
                  .device = device_,
                  .precision = precision_,
                  .threads = threads_,
                  .seed = call.seed(0)};
    if (*start_) basics.start = read_weights(**start_, call);
    loop_.emplace(std::move(options), [&] { return load_trainer(library_folder(), basics, recipe); });
}

network::Weights Sink::read_weights(const std::string& model, Call& call) const {
    const std::filesystem::path file = network::noted_model(call, model);
    if (std::error_code missing; equivalent(file, *output_, missing))
        throw std::runtime_error(file.string() + ": is an input, which is never replaced; name another output");
    return network::read_safetensors(file);
}

std::vector<bool> Sink::plan(const std::vector<Value>& clips, Call&) {
    if (clips.size() == 1) return {false};
    throw std::runtime_error(fmt::format("a training is one clip of batches, and the source gives {}", clips.size()));
}

Batch Sink::batch_of(const Value& samples) const {
    Batch batch;
    for (const Value& sample : samples.items()) {
        if (!is_ok(sample)) continue;
        const cv::Mat wanted = sample.image(kind_.wanted);
        batch.push_back({kind_.given ? picture_of(sample.image(kind_.given)) : cv::Mat(),
                         kind_.wanted == std::string_view("targets") ? wanted : picture_of(wanted)});
    }
    if (!batch.empty()) return batch;
    const std::string reason =
        samples.size() > 0 ? samples.at(0).get_or<std::string>("reason", "it failed") : "it is empty";
    throw std::runtime_error("a batch has nothing to learn from: " + reason);
}

void Sink::process(Clip&, Call& call) {
    const Value& step = call.get(step_);
    Batch batch = batch_of(call.get(samples_));
    if (step.get_or("held_out", false)) return loop_->hold_out(std::move(batch));
    const auto index = step.get<std::int64_t>("index");
    loop_->step(batch, {index, step.get<double>("seconds")}, step.get<double>("used"), call.seed(index));
}

void Sink::close(Clip&, Call& call) {
    loop_->end(call.ending() == Ending::complete);
    if (call.ending() == Ending::complete) call.note("output", *output_);
}

Value Sink::finish(Call&) {
    return Value::record({{"steps", loop_->progress().step},
                          {"training_seconds", loop_->progress().seconds},
                          {"hardware", loop_->trainer().hardware()},
                          {"losses", record_of(loop_->losses())},
                          {"scores", record_of(loop_->scores())}});
}

int SizeParam::px() const {
    if (std::has_single_bit(static_cast<unsigned>(*size_))) return size_;
    throw std::invalid_argument(fmt::format("size: {} is not a power of two, such as 128, 256 or 512", *size_));
}

}  // namespace unshimmer::train
