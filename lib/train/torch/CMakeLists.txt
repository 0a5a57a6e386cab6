unshimmer_add_library(torch_core
    SOURCES adversaries.cpp chips.cpp hardware.cpp interpreter.cpp loss_networks.cpp losses.cpp onnx_runner.cpp optimiser.cpp
        parameters.cpp teacher.cpp tensors.cpp whitening.cpp
    LIBRARIES libtorch unshimmer::network unshimmer::recognise)
target_precompile_headers(unshimmer_torch_core PRIVATE aten.hpp)
# These files only queue libtorch's kernels, and compile in half the time.
target_compile_options(unshimmer_torch_core PUBLIC -O0)

# Gives another target that precompiled header, which suits only code that is compiled as for a library.
function(unshimmer_reuse_aten target)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE -fPIC)
    target_precompile_headers(${target} REUSE_FROM unshimmer_torch_core)
endfunction()

add_library(unshimmer_torch MODULE
    denoiser_trainer.cpp detector_trainer.cpp filter_trainer.cpp lttgan_trainer.cpp prior_trainer.cpp
    recogniser_trainer.cpp torch_trainer.cpp)
target_link_libraries(unshimmer_torch PRIVATE unshimmer::torch_core unshimmer::restore)
target_link_options(unshimmer_torch PRIVATE LINKER:--no-undefined)
unshimmer_reuse_aten(unshimmer_torch)
add_dependencies(training unshimmer_torch)
