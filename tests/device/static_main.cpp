// What makes `stream_checks` a program that stands alone.

#include <gtest/gtest.h>

#include <thread>

#include "graph/run/executor.hpp"

namespace unshimmer::graph {

// In place of TBB's.
std::unique_ptr<Executor> make_tbb_executor(int threads) { return make_thread_executor(threads); }
int available_cores() { return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U)); }

}  // namespace unshimmer::graph

/// Its status never says that checks passed when they could not run.
int main(int argc, char** argv) {
    constexpr int skipped = 77;  // as Automake and Meson read it
    GTEST_FLAG_SET(filter, "*OnAGpu*");
    testing::InitGoogleTest(&argc, argv);
    if (RUN_ALL_TESTS() != 0) return 1;
    return testing::UnitTest::GetInstance()->skipped_test_count() > 0 ? skipped : 0;
}
