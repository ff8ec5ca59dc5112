# What `cmake --install` and `cpack` deliver besides the engine, which installs itself.
include(GNUInstallDirs)

add_custom_target(programs)
foreach(target coppice coppice-cli coppice_program)
  if(TARGET ${target})
    add_dependencies(programs ${target})
  endif()
endforeach()

if(TARGET coppice-cli)
  install(TARGETS coppice-cli)
endif()
if(TARGET coppice_program)
  install(TARGETS coppice_program)
  install(FILES man/coppice.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES coppice.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES ../icons/coppice.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()
install(PROGRAMS coppice-slurm TYPE BIN)
install(FILES man/coppice-cli.1 man/coppice-slurm.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY ../docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/coppice FILES_MATCHING REGEX "\\.(md|png|svg)$")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "Coppice project" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION "Links sets of embeddings from HDF5 files by Ward's method, on a CUDA GPU or the
CPU, and shows what a cut of each tree does to its tokens. Holds the window,
the command and the C library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Loaded at run time, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-wayland, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "hdf5-filter-plugin, qt6-svg-plugins")
include(CPack)
