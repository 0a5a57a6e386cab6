#pragma once

#include <functional>
#include <vector>

#include "lib/network/builder/graph.hpp"

namespace unshimmer::network {

/// What the names of the generator's parameters start with, in LTT-GAN and in a prior alike.
inline constexpr auto generator_prefix = "generator.";

/// May alter a level's features, and multiply them into branches along the first axis.
using Modulate = std::function<Term(int level, const Term& features)>;

/// Of the branches along the first axis, either each, or only their mean.
enum class Branches { each, mean };

/// StyleGAN2's synthesis network (Karras et al. 2020), without noise inputs and with one RGB layer at its end.
/// `widths` are those at 4, 8, 16 px and so on, up to half of the picture's side. Each row of `latent` holds a code for
/// each level after the first. The RGB layer is linear, so a mean is taken before it, and it runs only once.
Term generate(const std::vector<int>& widths, const Term& latent, const Modulate& modulate = {},
              Branches wanted = Branches::each);

}  // namespace unshimmer::network
