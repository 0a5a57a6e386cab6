unshimmer_add_library(torch_core
    SOURCES hardware.cpp interpreter.cpp judges.cpp onnx_runner.cpp optimiser.cpp parameters.cpp tensors.cpp
        torch_trainer.cpp
    LIBRARIES libtorch unshimmer::network unshimmer::recognise unshimmer::restore)
target_precompile_headers(unshimmer_torch_core PRIVATE aten.hpp)
# These files only queue libtorch's kernels, and compile in half the time.
target_compile_options(unshimmer_torch_core PUBLIC -O0)

# Gives another target that precompiled header, which suits only code that is compiled as for a library.
function(unshimmer_reuse_aten target)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE -fPIC)
    target_precompile_headers(${target} REUSE_FROM unshimmer_torch_core)
endfunction()
