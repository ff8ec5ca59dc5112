# Lays the package out beside the library, so that PYTHONPATH=build/python imports it without installing.
set(package ${PROJECT_BINARY_DIR}/python/coppice)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS coppice/*.py coppice/py.typed)
foreach(module ${modules})
  cmake_path(GET module FILENAME name)
  configure_file(${module} ${package}/${name} COPYONLY)
endforeach()
file(CREATE_LINK ../../lib/libcoppice.so ${package}/libcoppice.so SYMBOLIC)
