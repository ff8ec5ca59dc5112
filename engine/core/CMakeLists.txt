find_package(fmt REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
coppice_add_box(core ${sources})
target_link_libraries(coppice_core PUBLIC fmt::fmt PRIVATE Eigen3::Eigen)
