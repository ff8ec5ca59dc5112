# coppice_add_app_box(NAME LIBRARIES...) makes a box of the Qt code in the current folder.
function(coppice_add_app_box name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  coppice_add_box(${name} ${sources})
  set_target_properties(coppice_${name} PROPERTIES AUTOMOC ON)
  target_link_libraries(coppice_${name} PUBLIC ${ARGN})
  coppice_share_qt_headers(coppice_${name})
endfunction()

set(resources ${PROJECT_SOURCE_DIR}/resources)
coppice_add_folders(jobs state compare window)

# The target named coppice is the shared library.
add_executable(coppice_program main.cpp)
set_target_properties(coppice_program PROPERTIES OUTPUT_NAME coppice)
target_link_libraries(coppice_program PRIVATE coppice_window)
target_compile_definitions(coppice_program PRIVATE COPPICE_VERSION="${PROJECT_VERSION}")
