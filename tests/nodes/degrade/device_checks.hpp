#pragma once

#include <gtest/gtest.h>

#include <string>

#include "graph/run/run.hpp"

namespace unshimmer::degrade {

/// A device on which to hold the operations and the nodes to the host's results.
struct Subject {
    std::string (*why_absent)();
    std::shared_ptr<device::Device> (*open)(int index);
};

/// Holds a node to the host's results on frames of 512 x 512, and prints how fast each side makes that many.
void compare_at_full_size(const Subject& subject, const std::string& node, int frames);

/// Each program that has these checks gives one subject, and the `queue_on` that suits it.
class DegradeChecks : public testing::TestWithParam<Subject> {
protected:
    void SetUp() override {
        if (const std::string why = GetParam().why_absent(); !why.empty()) GTEST_SKIP() << why;
    }
};

}  // namespace unshimmer::degrade
