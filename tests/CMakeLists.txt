find_package(GTest CONFIG REQUIRED)
find_package(benchmark CONFIG REQUIRED)
include(GoogleTest)

add_custom_target(tests)
add_custom_target(benchmarks)

# A sanitizer's build has the engine's tests, and the parsers' unless it is of the engine alone.
set(folders support plugins graph device)
if(NOT UNSHIMMER_ENGINE_ONLY)
    list(APPEND folders mutation)
    if(NOT UNSHIMMER_SANITIZE)
        list(APPEND folders lib nodes cli python gpu install benchmarks)
    endif()
endif()
foreach(folder IN LISTS folders)
    add_subdirectory(${folder})
endforeach()
