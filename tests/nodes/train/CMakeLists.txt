if(TARGET unshimmer_torch_core)
    unshimmer_add_test(train_torch
        SOURCES interpreter_test.cpp losses_test.cpp
        LIBRARIES unshimmer::torch_core)
    unshimmer_reuse_aten(train_torch_test)
endif()
