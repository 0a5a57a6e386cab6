#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <set>

#include "lib/network/builder/fold.hpp"
#include "lib/network/run/network.hpp"
#include "lib/network/run/replica.hpp"
#include "tests/lib/network/backends.hpp"

namespace unshimmer::network {
namespace {

using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;
using Values = std::vector<float>;

Values values_of(const Tensor& tensor) { return {tensor.values().begin(), tensor.values().end()}; }
Term fixed(Shape shape, const Values& values) { return constant(Tensor(std::move(shape), values)); }

Values counting(int count) {
    Values values(count);
    std::iota(values.begin(), values.end(), 1.0F);
    return values;
}

struct Case {
    std::string name;
    Shape shape;  // of the input, which holds 1, 2, 3 and so on
    std::function<Term(const Term&)> build;
    Values expected;
    bool folds = false;
};

Values each(float (*function)(float)) { return {function(1), function(2), function(3), function(4)}; }

std::vector<Case> cases() {
    const Shape square{1, 1, 2, 2}, two{1, 2, 2, 2}, nine{1, 1, 3, 3}, batch{2, 2, 1, 1};
    const Term channels = fixed({1, 2, 1, 1}, {10, -1});
    using X = const Term&;
    return {
        {"add", two, [=](X x) { return x + channels; }, {11, 12, 13, 14, 4, 5, 6, 7}, true},
        {"add_to_itself", square, [](X x) { return x + x; }, {2, 4, 6, 8}, true},
        {"subtract", square, [](X x) { return x - 3; }, {-2, -1, 0, 1}, true},
        {"subtract_from", square, [](X x) { return 3 - x; }, {2, 1, 0, -1}, true},
        {"multiply_over_a_batch", batch, [=](X x) { return channels * x; }, {10, -2, 30, -4}, true},
        {"multiply_two_ways", {1, 2}, [](X x) { return x * reshape(x, {2, 1}); }, {1, 2, 2, 4}, true},
        {"reciprocal", square, [](X x) { return power(x, -1); }, {1, 0.5, 1 / 3.0, 0.25}, true},
        {"inverse_root",
         {1, 4},
         [](X x) { return power(x, -0.5); },
         each([](float x) { return 1 / std::sqrt(x); }),
         true},
        {"log", {1, 4}, [](X x) { return log(x); }, each([](float x) { return std::log(x); })},
        {"tanh", square, [](X x) { return tanh(x - 2); }, each([](float x) { return std::tanh(x - 2); })},
        {"sigmoid", square, [](X x) { return sigmoid(x - 2); },
         each([](float x) { return 1 / (1 + std::exp(2 - x)); })},
        {"silu", square, [](X x) { return silu(x); }, each([](float x) { return x / (1 + std::exp(-x)); })},
        {"relu", square, [](X x) { return relu(x - 2.5); }, {0, 0, 0.5, 1.5}},
        {"leaky_relu", square, [](X x) { return leaky_relu(x - 3, 0.25); }, {-0.5, -0.25, 0, 1}},
        {"convolution",
         nine,
         [](X x) { return convolution(x, {fixed({1, 1, 2, 2}, {1, 0, 0, 2}), fixed({1}, {5})}, 2, 1); },
         {7, 11, 19, 28}},
        {"linear",
         {2, 2},
         [](X x) { return linear(x, {fixed({3, 2}, {1, 0, 0, 1, 2, -1}), fixed({3}, {0, 1, 2})}); },
         {1, 3, 2, 3, 5, 4}},
        {"linear_without_bias", {1, 2}, [](X x) { return linear(x, {fixed({2, 2}, {1, 1, 0, 3})}); }, {3, 6}},
        {"max_pool", nine, [](X x) { return max_pool(x, 2, 1); }, {5, 6, 8, 9}},
        {"max_pool_rounds_down", nine, [](X x) { return max_pool(x, 2, 2); }, {5}},
        {"average_pool_rounds_down", nine, [](X x) { return average_pool(x, 2, 2); }, {3}},
        {"upsample",
         {2, 1, 1, 2},
         [](X x) { return upsample(x, 2); },
         {1, 1, 2, 2, 1, 1, 2, 2, 3, 3, 4, 4, 3, 3, 4, 4}},
        {"pixel_shuffle",
         {1, 8, 1, 2},
         [](X x) { return pixel_shuffle(x, 2); },
         {1, 3, 2, 4, 5, 7, 6, 8, 9, 11, 10, 12, 13, 15, 14, 16}},
        {"sum_of_channels", two, [](X x) { return sum(x, {1}); }, {6, 8, 10, 12}, true},
        {"sum_of_axes_apart", {2, 2, 1, 2}, [](X x) { return sum(x, {0, 3}); }, {14, 22}, true},
        {"mean_of_pixels", two, [](X x) { return mean(x, {2, 3}); }, {2.5, 6.5}, true},
        {"reshape", two, [](X x) { return reshape(x, {2, 4}); }, counting(8), true},
        {"channels_first", {1, 2, 2, 2}, [](X x) { return channels_first(x); }, {1, 3, 5, 7, 2, 4, 6, 8}},
        {"slice", nine, [](X x) { return slice(x, 3, 1, 2); }, {2, 3, 5, 6, 8, 9}, true},
        {"slice_one_row", nine, [](X x) { return slice(x, 2, 1, 1); }, {4, 5, 6}, true},
        {"concatenate_items", batch, [](X x) { return concatenate({x, x * 2}, 0); }, {1, 2, 3, 4, 2, 4, 6, 8}},
        {"concatenate_channels", batch, [](X x) { return concatenate({x, x * 2}, 1); }, {1, 2, 2, 4, 3, 4, 6, 8}},
        {"pad", {1, 1, 1, 2}, [](X x) { return pad(x, {1, 2, 2, 3}); }, {1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}},
    };
}

using Operations = test::OnEachBackend;
INSTANTIATE_TEST_SUITE_P(, Operations, test::all_backends(), test::backend_name);

TEST_P(Operations, GiveTheirKnownAnswers) {
    for (const Case& c : cases()) {
        SCOPED_TRACE(c.name);
        const Term x = input("x", c.shape), y = c.build(x);
        const Network network(Graph{{x}, {{"y", y}}}, {}, GetParam());
        const Tensor found = network.run({Tensor(c.shape, counting(count_of(c.shape)))}).at(0);
        EXPECT_EQ(found.shape(), y.shape());
        EXPECT_THAT(values_of(found), Pointwise(FloatNear(tolerance(1)), c.expected));
    }
}

TEST(CudaDialect, GivesTheKnownAnswersWithLayersThatAGpuHas) {
    for (const Case& c : cases()) {
        SCOPED_TRACE(c.name);
        const Term x = input("x", c.shape), y = c.build(x);
        Replica replica(OnnxModel({{x}, {{"y", y}}}, {}, Dialect::dnn_cuda), {c.shape}, Backend::opencv);
        const Tensor found = replica.run({Tensor(c.shape, counting(count_of(c.shape)))}).at(0);
        EXPECT_EQ(found.shape(), y.shape());
        EXPECT_THAT(values_of(found), Pointwise(FloatNear(1e-5), c.expected));
        if (built_with_cuda()) {
            EXPECT_THAT(replica.layers_without_cuda(), testing::IsEmpty());
        }
    }
}

TEST(CudaDialect, IsNeededForSumsAndPowers) {
    const Term x = input("x", {1, 2, 2, 2});
    const Replica replica(OnnxModel({{x}, {{"y", power(sum(x, {1}), 0.5)}}}, {}), {x.shape()}, Backend::opencv);
    EXPECT_THAT(replica.layers_without_cuda(), testing::IsSupersetOf({"NaryEltwise", "Reduce"}));
}

TEST(Builder, TheCasesCoverEveryOperation) {
    std::set<Operation> seen{Operation::parameter};
    for (const Case& c : cases()) {
        for (const Term& term : Graph{{}, {{"y", c.build(input("x", c.shape))}}}.terms()) seen.insert(term->operation);
    }
    EXPECT_EQ(seen.size(), static_cast<std::size_t>(Operation::pad) + 1);
}

TEST(Builder, FoldsWhatNeedsNoInput) {
    for (const Case& c : cases()) {
        if (!c.folds) continue;
        SCOPED_TRACE(c.name);
        const Weights weights{"", {{"w", Tensor(c.shape, counting(count_of(c.shape)))}}};
        const Term y = folded({{}, {{"y", c.build(parameter("w", c.shape))}}}, weights).outputs[0].second;
        EXPECT_EQ(y->operation, Operation::constant);
        EXPECT_THAT(values_of(y->value), Pointwise(FloatNear(1e-6), c.expected));
    }
}

TEST(Builder, NamesShapesThatDoNotFit) {
    const Term x = input("x", {1, 3, 4, 4});
    EXPECT_THAT([&] { return x + input("y", {1, 2, 4, 4}); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("1 x 3 x 4 x 4 and 1 x 2 x 4 x 4")));
    EXPECT_THROW(convolution(x, filters("c", {8, 4, 3, 3}), 1, 1), std::invalid_argument);
    EXPECT_THROW(max_pool(x, 5, 1), std::invalid_argument);
    EXPECT_THROW(slice(x, 1, 2, 2), std::invalid_argument);
    EXPECT_THROW(reshape(x, {47}), std::invalid_argument);
    EXPECT_THROW(pad(x, {1, 2, 4, 4}), std::invalid_argument);
    EXPECT_THROW(concatenate({x, upsample(x, 2)}, 1), std::invalid_argument);
}

}  // namespace
}  // namespace unshimmer::network
