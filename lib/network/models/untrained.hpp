#pragma once

#include <cstdint>

#include "lib/network/models/critic.hpp"
#include "lib/network/models/denoiser.hpp"
#include "lib/network/models/detector.hpp"
#include "lib/network/models/filter.hpp"
#include "lib/network/models/lttgan.hpp"
#include "lib/network/models/prior.hpp"

/// Where training starts: the layouts of new networks, and their first weights.
namespace unshimmer::network {

/// Standard layouts are for 128, 256 or 512 px. Tiny ones, which learn a few pictures in seconds, also take 32 and 64.
enum class Build { standard, tiny };

/// These throw `std::invalid_argument`, with the choices, at a size or a number of forks that cannot be had.
PriorLayout prior_layout(int size_px, Build build = Build::standard);
DenoiserLayout denoiser_layout(int size_px, Build build = Build::standard);

/// LTT-GAN round the generator of such a prior.
LttGanLayout lttgan_layout(const PriorLayout& prior, int forks);

DetectorLayout detector_layout(Build build = Build::standard);
FilterLayout filter_layout(Build build = Build::standard);

/// The heads on a picture, and on the unit-length features of VGG-16's relu2_2 and relu3_3.
CriticLayout critic_layout(Build build = Build::standard);

/// The heads on the views of `projection_graph`, each of which halves its view until that is 4 px or less.
CriticLayout projected_critic_layout(const std::vector<Shape>& views, Build build = Build::standard);

/// Every parameter of the graph, drawn as it asks. Each depends only on the seed and on its own name and shape.
Weights initial_weights(const Graph& graph, std::uint64_t seed);

/// LTT-GAN's first weights round a trained prior: its generator, with the latent code near the prior's mean, weak
/// modulations, and none of the input carried to the output. So it starts by drawing the prior's average face.
Weights initial_weights_on(const Weights& prior, int forks, std::uint64_t seed);

}  // namespace unshimmer::network
