#include <fmt/format.h>

#include "lib/recognise/describe/student.hpp"
#include "lib/train/torch/chips.hpp"
#include "lib/train/torch/teacher.hpp"
#include "lib/train/torch/torch_trainer.hpp"
#include "lib/train/torch/whitening.hpp"

namespace unshimmer::train {

namespace {

using recognise::student_length;

constexpr auto stem = "layer.0.";  // it stays as it is, since its gradient would cost as much as a stage's
constexpr int remembered = 8192;
constexpr double sharpness = 20;  // of the softmax over them

/// A stage of the student that guesses one of the teacher's maps. Its convolutions have no padding where they stride.
struct Guess {
    std::size_t stage, map;
    Teacher::Cells cells;
};
constexpr std::array guesses{Guess{2, 0, {8, 17, 16}}, Guess{2, 1, {8, 17, 16}}, Guess{1, 1, {17, 9, 8}}};

/// The student's descriptor, and then those of its guesses that the teacher has a map for.
Interpreter::Builder builder_for(const Teacher& teacher) {
    return [widths = teacher.widths()](const network::Shape& shape) {
        const recognise::Trunk trunk(shape[0]);
        network::Graph graph{{trunk.chips}, {{"embedding", student_descriptor(trunk)}}};
        for (const Guess& guess : guesses) {
            if (guess.map >= widths.size()) break;
            const std::string name = fmt::format("guess.{}", graph.outputs.size());
            graph.outputs.emplace_back(name, convolution(trunk.maps[guess.stage], name, widths[guess.map], {1}));
        }
        return graph;
    };
}

/// Zeros for every tensor that learns.
network::Weights no_change(const network::Graph& graph) {
    network::Weights zeros;
    for (const network::Term& term : graph.terms()) {
        if (term->operation == network::Operation::parameter)
            zeros.tensors[term->name] = network::Tensor(term.shape(), 0);
    }
    return zeros;
}

/// `start`, with zeros for each head that it lacks or has for another teacher.
network::Weights first_weights(const network::Graph& graph, network::Weights start) {
    start.expect("layer.0.weight", "dlib's recogniser or ours");
    for (const auto& [name, zeros] : no_change(graph).tensors) {
        const bool is_head = name.starts_with("describe.") || name.starts_with("guess.");
        if (is_head && (!start.contains(name) || start.at(name).shape() != zeros.shape())) start.tensors[name] = zeros;
    }
    return start;
}

/// What is known of the teacher's descriptors. `targets.*` takes them to the student's, and the result keeps it so that
/// a later training has the same aim.
network::Weights first_syllabus(const network::Weights& start, int length) {
    network::Weights syllabus;
    Moments::declare(syllabus, "descriptors", length);
    const network::Shape shape{length, student_length};
    const bool goes_on = start.contains("targets.basis") && start.at("targets.basis").shape() == shape;
    syllabus.tensors["targets.basis"] = goes_on ? start.at("targets.basis") : network::Tensor(shape, 0);
    syllabus.tensors["targets.centre"] =
        goes_on ? fitting(start, "targets.centre", {length}) : network::Tensor({length}, 0);
    syllabus.tensors["latest"] = network::Tensor({remembered, student_length}, 0);
    syllabus.tensors["surveyed"] = network::Tensor({1}, 0);
    return syllabus;
}

at::Tensor unit(const at::Tensor& rows) { return rows * (rows.square().sum(1, true) + 1e-12).rsqrt(); }

class RecogniserTrainer : public TorchTrainer {
public:
    RecogniserTrainer(const Basics& basics, const RecogniserRecipe& recipe, Teacher teacher,
                      const network::Graph& graph)
        : TorchTrainer(basics, graph, no_change(graph), Optimiser::usual, stem),
          hints_(recipe.hints),
          contrast_(recipe.contrast),
          join_(recipe.join),
          survey_faces_(recipe.survey_faces),
          teacher_(std::move(teacher)),
          whitening_(builder_for(teacher_), first_weights(graph, basics.start.value()), hardware_),
          syllabus_(first_syllabus(basics.start.value(), teacher_.length()), hardware_.device, Parameters::Use::kept),
          network_(builder_for(teacher_), hardware_) {
        state_.emplace("whitening", whitening_.state());
        state_.emplace("syllabus", syllabus_);
    }

private:
    struct Example {
        at::Tensor chips;
        at::Tensor somebody;  ///< 0 for a crop that shows nobody, and else 1
        Teacher::Lesson lesson;
    };

    at::Tensor known(const char* name) const { return syllabus_.tensors().at(name); }

    Example example_of(const Batch& batch) const {
        const at::Tensor clean = pictures(batch, &Sample::wanted, hardware_);
        return {chips_of(pictures(batch, &Sample::given, hardware_), recognise::dlib_feeding),
                (clean.amax({1, 2, 3}) > -1).to(at::kFloat), teacher_(clean)};
    }

    at::Tensor targets_of(const Example& example) const {
        const at::Tensor projected = (example.lesson.descriptors - known("targets.centre")).mm(known("targets.basis"));
        return unit(projected) * example.somebody.unsqueeze(1);
    }

    /// The first faces only show how the layers' inputs and the teacher's descriptors vary.
    void survey(const Example& example, const Step& step) {
        whitening_.survey(example.chips);
        const Moments descriptors(syllabus_, "descriptors");
        descriptors.add(example.lesson.descriptors.index({example.somebody > 0}));
        if (descriptors.count.item<double>() < survey_faces_ && step.used < 0.1) return;

        whitening_.settle(
            [](const std::string& head) { return head.starts_with("guess.") ? 1 : 1 / std::sqrt(student_length); });
        known("surveyed").fill_(1);
        if (known("targets.basis").any().item<bool>()) return;
        const at::Tensor main = descriptors.main_directions().second.flip(1).slice(1, 0, student_length);
        known("targets.basis").narrow(1, 0, main.size(1)).copy_(main);
        known("targets.centre").copy_(descriptors.mean());
    }

    void learn(const Batch& batch, const Step& step) override {
        const Example example = example_of(batch);
        surveyed_ = surveyed_ || known("surveyed").item<bool>();
        if (!surveyed_) return survey(example, step);

        const std::vector<at::Tensor> outputs = network_(whitening_.weights(current_), {example.chips});
        const at::Tensor descriptors = outputs[0].to(at::kFloat), targets = targets_of(example);
        const auto of_people = [&](const at::Tensor& each) { return (each * example.somebody).mean(); };
        const at::Tensor rivals = at::cat({targets, known("latest")});
        // A descriptor that is still near zero has no direction to speak of.
        const at::Tensor directions = descriptors * (descriptors.square().sum(1, true) + 0.01).rsqrt();
        Tensors losses{
            {"descriptor", (descriptors - targets).square().sum(1).mean()},
            {"contrast", -contrast_ * of_people((sharpness * directions).mm(rivals.t()).log_softmax(1).diagonal())}};
        for (std::size_t i = 1; i < outputs.size(); ++i) {
            const Guess& guess = guesses.at(i - 1);
            const at::Tensor error = outputs[i] - teacher_.seen_from(example.lesson.maps[guess.map], guess.cells);
            losses[fmt::format("hint{}", i)] =
                hints_ / 2 * (1.05 - step.used) * of_people(error.square().mean({1, 2, 3}));
        }
        descend(losses, step);
        known("latest").copy_(rivals.narrow(0, 0, remembered));
    }

    Review examine(std::span<const Batch> held_out) override {
        if (held_out.empty()) return {};
        const Tensors weights = whitening_.weights(averaged_);
        std::vector<at::Tensor> described, wanted;
        for (const Batch& batch : held_out) {
            const Example example = example_of(batch);
            const at::Tensor people = example.somebody > 0;
            described.push_back(unit(network_(weights, {example.chips})[0].to(at::kFloat)).index({people}));
            wanted.push_back(targets_of(example).index({people}));
        }
        const at::Tensor cosines = at::cat(described).mm(at::cat(wanted).t());
        const at::Tensor first = (cosines >= cosines.diagonal().unsqueeze(1)).sum(1) == 1;
        return {{{"cosine", cosines.diagonal().mean().item<double>()},
                 {"top1", first.to(at::kFloat).mean().item<double>()}},
                sheet_of({pictures(held_out[0], &Sample::given, hardware_),
                          pictures(held_out[0], &Sample::wanted, hardware_)})};
    }

    /// The base has put the changes there, and they give way to the weights themselves.
    void complete(network::Weights& weights) const override {
        for (const auto& [name, tensor] : whitening_.weights(averaged_)) weights.tensors[name] = from_torch(tensor);
        for (const char* name : {"targets.basis", "targets.centre"}) weights.tensors[name] = from_torch(known(name));
        weights.tensors[recognise::dlib_weight_name] = network::Tensor({1}, static_cast<float>(join_));
    }

    double hints_, contrast_, join_;
    int survey_faces_;
    bool surveyed_ = false;
    Teacher teacher_;
    Whitening whitening_;
    Parameters syllabus_;
    Interpreter network_;
};

}  // namespace

std::unique_ptr<Trainer> make_trainer(const Basics& basics, const RecogniserRecipe& recipe) {
    if (!basics.start)
        throw std::runtime_error("a recogniser needs a `start`: dlib, or weights that this training made");
    Teacher teacher(recipe.teacher, Hardware::named(basics.device, basics.precision));
    const network::Graph graph = builder_for(teacher)({1});
    return std::make_unique<RecogniserTrainer>(basics, recipe, std::move(teacher), graph);
}

}  // namespace unshimmer::train
