# All that a plugin needs: the C ABI and its header-only C++ wrapper.
add_library(unshimmer_sdk INTERFACE)
add_library(unshimmer::sdk ALIAS unshimmer_sdk)
target_include_directories(unshimmer_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(unshimmer_sdk INTERFACE cxx_std_20)
set_target_properties(unshimmer_sdk PROPERTIES EXPORT_NAME sdk)

# The host's side of the boundary.
unshimmer_add_library(plugins
    SOURCES harness.cpp host.cpp node.cpp node_type.cpp params.cpp registry.cpp values.cpp
    LIBRARIES unshimmer::sdk unshimmer::device Boost::headers ${CMAKE_DL_LIBS})
target_compile_definitions(unshimmer_plugins PRIVATE BOOST_DLL_USE_STD_FS)
