# The package `unshimmer`: its Python files, and the extension module that they call.
set(Python_ROOT_DIR ${UNSHIMMER_ENVIRONMENT})
set(Python_FIND_VIRTUALENV STANDARD)  # the libraries' own Python, whichever environment is active
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED HINTS ${Python_SITELIB}/nanobind/cmake)

set(package ${PROJECT_BINARY_DIR}/python/unshimmer)

nanobind_add_module(python_native NB_SUPPRESS_WARNINGS mailbox.cpp module.cpp run.cpp values.cpp)
target_include_directories(python_native PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(python_native PRIVATE UNSHIMMER_VERSION="${PROJECT_VERSION}")
target_link_libraries(python_native PRIVATE unshimmer::engine opencv_core)
set_target_properties(python_native PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
set_target_properties(nanobind-static PROPERTIES COMPILE_WARNING_AS_ERROR OFF)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unshimmer unshimmer/*.py unshimmer/*.pyi unshimmer/py.typed)
foreach(file IN LISTS files)
    add_custom_command(OUTPUT ${package}/${file}
        COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/unshimmer/${file} ${package}/${file}
        DEPENDS unshimmer/${file} COMMENT "Copying python/unshimmer/${file}" VERBATIM)
endforeach()
list(TRANSFORM files PREPEND ${package}/)
add_custom_target(python_package DEPENDS ${files})
add_dependencies(python_package python_native)
add_dependencies(product python_package)

set(UNSHIMMER_PYTHON_PACKAGE lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/unshimmer PARENT_SCOPE)
set(UNSHIMMER_PYTHON_FILES ${files} PARENT_SCOPE)
