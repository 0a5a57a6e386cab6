#pragma once

#include <string>
#include <vector>

#include "lib/network/builder/graph.hpp"
#include "lib/network/weights.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::test {

/// One of our networks, in a form in which a GPU runs it, with a typical input.
struct Subject {
    network::Graph graph;
    network::Weights weights;
    std::vector<network::Tensor> inputs;
};

std::vector<std::string> subject_names();

/// A bundle has no room for every model, so one that is not at hand gets random weights, whose `source` says so.
Subject subject(const std::string& name);

/// The file of a subject's weights: the shipped one, or else one that this writes in `folder`.
std::string model_file(const std::string& name, const TemporaryFolder& folder);

/// A file of the build tree, or of the bundle.
std::filesystem::path tree_file(const std::string& path);

}  // namespace unshimmer::test
