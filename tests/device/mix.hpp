#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define ON_EITHER_SIDE __host__ __device__
#else
#define ON_EITHER_SIDE
#endif

namespace unshimmer::test {

/// The work that the tests' nodes do on either side: a hash of each word, so that any stale input shows in the output.
struct Mix {
    using Word = std::uint32_t;
    static constexpr int words = 256;

    const Word* a = nullptr;  ///< this, `b` and `total` may be null
    const Word* b = nullptr;
    Word* total = nullptr;  ///< goes into the hash, and is replaced by it
    Word* out = nullptr;
    Word salt = 0;
    int delay_us = 0;  ///< how long a device dawdles before it reads anything

    ON_EITHER_SIDE void apply(int i) const {
        Word hash = salt + i;
        const Word* const inputs[] = {a, b, total};  // NOLINT(*-avoid-c-arrays): a kernel has no std::array
        for (const Word* input : inputs) hash = (hash ^ (hash >> 15U) ^ (input ? input[i] : 1)) * 0x2c1b3c6dU;
        if (total) total[i] = hash;
        out[i] = hash;
    }

    void apply_all() const {
        for (int i = 0; i < words; ++i) apply(i);
    }
};

/// Queues it on a cudaStream_t.
void queue_on_gpu(void* stream, const Mix& mix);

}  // namespace unshimmer::test
