# Lays the package out beside the library, so that PYTHONPATH=build/python imports it without installing.
set(package ${PROJECT_BINARY_DIR}/python/coppice)
file(MAKE_DIRECTORY ${package})
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/coppice coppice/*.py coppice/py.typed)
foreach(module ${modules})
  configure_file(coppice/${module} ${package}/${module} COPYONLY)
endforeach()
file(CREATE_LINK ../../lib/libcoppice.so ${package}/libcoppice.so SYMBOLIC)
