include(${CMAKE_CURRENT_LIST_DIR}/aicore-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/add_project.cmake)

# aicore_link_projects(EXECUTABLE PROJECT...) lets an executable call aicore::runModule on targets from
# aicore_add_project. For a target `name`, it gets the paths as the macros NAME_MODULE and NAME_FOLDER.
function(aicore_link_projects executable)
  # Only the modules call the model's C ABI, so the linker must be told to keep it and to export it.
  target_link_libraries(${executable} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,aicore::model>)
  set_target_properties(${executable} PROPERTIES ENABLE_EXPORTS ON)
  foreach(project ${ARGN})
    string(MAKE_C_IDENTIFIER ${project} name)
    string(TOUPPER ${name} name)
    add_dependencies(${executable} ${project})
    target_compile_definitions(${executable} PRIVATE
      ${name}_MODULE="$<TARGET_FILE:${project}>" ${name}_FOLDER="$<TARGET_PROPERTY:${project},AICORE_FOLDER>")
  endforeach()
endfunction()
