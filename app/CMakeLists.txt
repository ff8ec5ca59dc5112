file(GLOB_RECURSE sources CONFIGURE_DEPENDS compare/* jobs/* state/* window/*)
list(FILTER sources INCLUDE REGEX "\\.(cpp|h)$")
coppice_add_box(app ${sources})
set_target_properties(coppice_app PROPERTIES AUTOMOC ON)
target_link_libraries(coppice_app PUBLIC coppice_cli coppice_pipeline coppice_widgets)
coppice_share_qt_headers(coppice_app)

# The sample, the icon and the manual are built in. Pictures and embeddings gain nothing from compression.
set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB manual CONFIGURE_DEPENDS ${resources}/docs/*.md ${resources}/docs/images/*.png ${resources}/docs/images/*.svg)
qt_add_resources(coppice_app sample BASE ${resources} PREFIX / OPTIONS --no-compress
  FILES ${resources}/sample/sample.h5 ${resources}/icons/coppice.svg)
qt_add_resources(coppice_app manual BASE ${resources} PREFIX / OPTIONS --no-compress FILES ${manual})
qt_add_resources(coppice_app scipy PREFIX / FILES compare/scipy_linkage.py)

# The target named coppice is the shared library.
add_executable(coppice_window main.cpp)
set_target_properties(coppice_window PROPERTIES OUTPUT_NAME coppice)
target_link_libraries(coppice_window PRIVATE coppice_app)
target_compile_definitions(coppice_window PRIVATE COPPICE_VERSION="${PROJECT_VERSION}")
