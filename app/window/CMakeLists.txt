coppice_add_app_box(window coppice_compare coppice_cli)

# The icon and the manual are built in. Pictures gain nothing from compression.
file(GLOB manual CONFIGURE_DEPENDS ${resources}/docs/*.md ${resources}/docs/images/*.png ${resources}/docs/images/*.svg)
qt_add_resources(coppice_window manual BASE ${resources} PREFIX / OPTIONS --no-compress
  FILES ${manual} ${resources}/icons/coppice.svg)
