# One test for each file, as each starts a Python of its own.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    string(REPLACE test_ Python. name ${name})
    add_test(NAME ${name} COMMAND ${UNSHIMMER_ENVIRONMENT}/bin/python -B -m pytest -q -p no:cacheprovider ${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endforeach()
add_dependencies(tests product)
