#pragma once

/// Before a function whose loops take much of a run's time. It is compiled twice, and the loader picks the one for AVX2
/// where the processor has that. Neither fuses a product with a sum, so both give the same bits.
#define UNSHIMMER_VECTORISED __attribute__((target_clones("avx2", "default")))
