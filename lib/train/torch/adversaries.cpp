#include "lib/train/torch/adversaries.hpp"

#include "lib/network/models/projection.hpp"
#include "lib/train/torch/losses.hpp"

namespace unshimmer::train {

namespace {

std::vector<network::Shape> shapes_of(const std::vector<at::Tensor>& tensors) {
    std::vector<network::Shape> shapes(tensors.size());
    std::ranges::transform(tensors, shapes.begin(), shape_of);
    return shapes;
}

Interpreter::Builder discriminator_builder(const network::Weights& prior) {
    return [layout = network::PriorLayout::of(prior)](const network::Shape& shape) {
        return discriminator_graph(layout, shape[0]);
    };
}

Interpreter::Builder critic_builder(const network::CriticLayout& layout, const std::vector<at::Tensor>& typical) {
    return [layout, shapes = shapes_of(typical)](const network::Shape& first) mutable {
        for (network::Shape& shape : shapes) shape[0] = first[0];
        return critic_graph(layout, shapes);
    };
}

network::Weights first_singular_vectors(const network::CriticLayout& layout, const Tensors& weights) {
    network::Weights vectors;
    for (const std::string& name : spectrally_normalised(layout)) {
        vectors.tensors[name] = network::Tensor({shape_of(weights.at(name))[0]}, 1);
    }
    return vectors;
}

at::Tensor unit(const at::Tensor& vector) { return vector / (vector.norm() + 1e-12); }

}  // namespace

Discriminator::Discriminator(const network::Weights& prior, const Settings& settings, const Hardware& hardware,
                             State& state)
    : settings_(settings),
      network_(discriminator_builder(prior), hardware),
      twice_differentiable_(discriminator_builder(prior), hardware, Interpreter::Derivatives::twice),
      optimiser_(named_by(discriminator_builder(prior)({1}), prior), hardware, settings.muon, Optimiser::adversarial) {
    optimiser_.add_to(state, "discriminator");
}

Contest Discriminator::contest(const at::Tensor& made, const at::Tensor& real, std::int64_t step, double rate,
                               at::Generator& random) {
    constexpr int steps_per_penalty = 16;
    const at::Tensor seen_made = augmented(made, settings_.augment, random);
    at::Tensor seen_real = augmented(real, settings_.augment, random).detach();

    Tensors losses;
    at::Tensor real_scores;
    if (settings_.r1 > 0 && step % steps_per_penalty == 1) {
        real_scores = twice_differentiable_(parameters().tensors(), {seen_real.requires_grad_()})[0];
        losses["r1"] = settings_.r1 * r1_penalty(real_scores, seen_real);
    } else {
        real_scores = scores(seen_real);
    }
    const at::Tensor loss = losses["discriminator"] = logistic_loss(scores(seen_made.detach()), real_scores);
    optimiser_.step(losses.contains("r1") ? loss + losses["r1"] * steps_per_penalty : loss, rate);
    return {losses, adversarial_loss(scores(seen_made))};
}

Critic::Critic(const network::CriticLayout& layout, const std::vector<at::Tensor>& typical, std::uint64_t seed,
               const Hardware& hardware, State& state)
    : build_(critic_builder(layout, typical)),
      network_(build_, hardware),
      optimiser_(initial_weights(build_({1}), seed), hardware, false, Optimiser::adversarial),
      singular_vectors_(first_singular_vectors(layout, optimiser_.parameters().tensors()), hardware.device,
                        Parameters::Use::kept) {
    optimiser_.add_to(state, "critic");
    state.emplace("critic_singular_vectors", singular_vectors_);
}

std::vector<at::Tensor> Critic::scores(const std::vector<at::Tensor>& views) {
    Tensors weights = optimiser_.parameters().tensors();
    for (const auto& [name, left] : singular_vectors_.tensors()) {
        // One step of power iteration (Miyato et al. 2018, algorithm 1).
        const at::Tensor matrix = weights[name].permute({0, 2, 3, 1}).flatten(1);
        const at::Tensor right = unit(matrix.detach().t().mv(left));
        const at::Tensor stretched = matrix.mv(right);
        left.copy_(unit(stretched.detach()));
        weights[name] = weights[name] / stretched.norm();
    }
    return network_(weights, views);
}

Contest Critic::contest(const std::vector<at::Tensor>& made, const std::vector<at::Tensor>& real) {
    constexpr double rate = 1e-3;
    std::vector<at::Tensor> both;
    both.reserve(made.size());
    for (std::size_t i = 0; i < made.size(); ++i) both.push_back(at::cat({made[i].detach(), real[i]}));

    std::vector<at::Tensor> own, makers;
    const std::int64_t count = made[0].size(0);
    for (const at::Tensor& map : scores(both)) own.push_back(hinge_loss(map.slice(0, 0, count), map.slice(0, count)));
    const at::Tensor loss = at::stack(own).sum();
    optimiser_.step(loss, rate);
    for (const at::Tensor& map : scores(made)) makers.push_back(adversarial_loss(map));
    return {{{"critic", loss}}, at::stack(makers).mean()};
}

ProjectedCritic::ProjectedCritic(const network::Weights& folded_resnet, const Settings& settings,
                                 const Hardware& hardware, State& state)
    : augment_(settings.augment), projection_(std::bind_front(network::projection_graph, folded_resnet), hardware) {
    const network::Graph graph = projection_graph(folded_resnet, {1, 3, settings.size_px, settings.size_px});
    network::Weights weights = folded_resnet;
    weights.tensors.merge(initial_weights(graph, settings.seed).tensors);
    weights_ = frozen(graph, weights, hardware);
    const std::vector<at::Tensor> typical =
        projection_(weights_, {at::zeros({1, 3, settings.size_px, settings.size_px}, hardware.device)});
    critic_.emplace(network::projected_critic_layout(shapes_of(typical), settings.build), typical, settings.seed,
                    hardware, state);
}

Contest ProjectedCritic::contest(const at::Tensor& made, const at::Tensor& real, at::Generator& random) {
    const auto views = [&](const at::Tensor& pictures) {
        return projection_(weights_, {augmented(pictures, augment_, random)});
    };
    const std::vector<at::Tensor> made_views = views(made);  // first, so that the draws have one order
    return critic_->contest(made_views, views(real));
}

at::Tensor augmented(const at::Tensor& pictures, double chance, at::Generator& random) {
    if (chance == 0) return pictures;
    const std::int64_t count = pictures.size(0), side = pictures.size(2);
    const auto draws = [&](int kinds) { return at::rand({kinds, count, 1, 1, 1}, random, pictures.options()); };
    const at::Tensor chosen = draws(5) < chance, amounts = draws(7) - 0.5;
    const auto amount = [&](int change, int axis = 0) { return amounts[change + axis] * chosen[change]; };

    at::Tensor x = pictures + amount(0);
    x = at::lerp(x.mean(1, true), x, 1 + 2 * amount(1));
    x = at::lerp(x.mean({1, 2, 3}, true), x, 1 + amount(2));

    // By whole pixels, up to an eighth of the side.
    const at::Tensor places = (at::arange(side, pictures.options()) + 0.5) / side - 0.5;
    const at::Tensor columns = places.view({1, 1, 1, side}), rows = places.view({1, 1, side, 1});
    const auto moved = [&](const at::Tensor& from, int axis) {
        return ((from + (amount(3, axis) * side / 4).round() / side) * 2).expand({count, 1, side, side});
    };
    constexpr int nearest = 1, zeros_outside = 0;
    const at::Tensor grid = at::stack({moved(columns, 0), moved(rows, 1)}, 4).squeeze(1);
    x = at::grid_sampler_2d(x, grid, nearest, zeros_outside, false);

    const at::Tensor hole = ((columns - amounts[5]).abs() < 0.25) & ((rows - amounts[6]).abs() < 0.25) & chosen[4];
    return x.masked_fill(hole, 0);
}

}  // namespace unshimmer::train
