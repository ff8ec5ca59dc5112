file(GLOB sources CONFIGURE_DEPENDS *.cpp)
coppice_add_box(driver ${sources})
target_link_libraries(coppice_driver PUBLIC coppice_window coppice_support Qt6::Test)
coppice_share_qt_headers(coppice_driver)
