#include <gmock/gmock.h>

#include "nodes/train/torch/tensors.hpp"

namespace unshimmer::train {
namespace {

TEST(TorchTensors, ComeBackInRowMajorOrderWhateverTheirLayout) {
    const network::Tensor pattern = network::test_pattern({2, 3, 4, 5});
    const network::Tensor back = from_torch(to_torch(pattern).contiguous(at::MemoryFormat::ChannelsLast));
    EXPECT_EQ(back.shape(), pattern.shape());
    EXPECT_THAT(back.values(), testing::ElementsAreArray(pattern.values()));
}

}  // namespace
}  // namespace unshimmer::train
