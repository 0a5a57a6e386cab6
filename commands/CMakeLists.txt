# What the commands do besides running a graph, for the program and for the embedding API alike.
unshimmer_add_library(commands SOURCES galleries.cpp loading.cpp safeguards.cpp settings.cpp
    LIBRARIES unshimmer::graph unshimmer::lists unshimmer::recognise)

target_sources(unshimmer_engine PRIVATE run_command.cpp)
target_include_directories(unshimmer_engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(unshimmer_engine PRIVATE unshimmer::commands)
# It finds the networks' library by its own search path, but a user's linker looks only under its system root.
target_link_options(unshimmer_engine INTERFACE LINKER:--allow-shlib-undefined)
