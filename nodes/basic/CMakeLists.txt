unshimmer_add_plugin(basic SOURCES pass.cpp pattern.cpp)
