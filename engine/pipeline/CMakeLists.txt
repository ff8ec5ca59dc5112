find_package(TBB REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
coppice_add_box(pipeline ${sources})
target_link_libraries(coppice_pipeline PUBLIC coppice_io coppice_ward PRIVATE TBB::tbb Eigen3::Eigen)
