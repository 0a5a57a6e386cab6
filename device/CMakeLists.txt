# Streams, memory and tensors, over any device.
unshimmer_add_library(device SOURCES memory.cpp streams.cpp tensor.cpp LIBRARIES unshimmer::sdk)

if(TARGET CUDA::cudart_static)
    unshimmer_add_library(cuda SOURCES cuda.cpp gpus.cpp)
    target_link_libraries(unshimmer_cuda PRIVATE CUDA::cudart_static)
else()
    unshimmer_add_library(cuda SOURCES no_cuda.cpp gpus.cpp)
endif()
