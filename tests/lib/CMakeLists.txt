foreach(subject files imaging network media face restore degrade fusion recognise measure train pairs)
    add_subdirectory(${subject})
endforeach()

add_test(NAME Layers.AreKept COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR})
