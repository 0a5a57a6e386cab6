# Mirrors the graphs and models into the build tree, where the engine looks for them.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} graphs/* models/*)
foreach(file IN LISTS files)
    add_custom_command(OUTPUT ${UNSHIMMER_SHARE_DIR}/${file}
        COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${UNSHIMMER_SHARE_DIR}/${file}
        DEPENDS ${file} COMMENT "Copying share/${file}" VERBATIM)
endforeach()

# Each model gets its SHA-256 beside it, by which damage is found when it is loaded.
set(models ${files})
list(FILTER models INCLUDE REGEX "\\.safetensors$")
foreach(model IN LISTS models)
    add_custom_command(OUTPUT ${UNSHIMMER_SHARE_DIR}/${model}.sha256
        COMMAND ${CMAKE_COMMAND} -E sha256sum ${model} > ${UNSHIMMER_SHARE_DIR}/${model}.sha256
        DEPENDS ${UNSHIMMER_SHARE_DIR}/${model} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMENT "Hashing share/${model}" VERBATIM)
    list(APPEND files ${model}.sha256)
endforeach()

list(TRANSFORM files PREPEND ${UNSHIMMER_SHARE_DIR}/)
add_custom_target(shared_files DEPENDS ${files})
add_dependencies(product shared_files)
