find_package(hwy REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

file(GLOB sources CONFIGURE_DEPENDS *.cpp cpu/*.cpp)
coppice_add_box(pool ${sources})
target_link_libraries(coppice_pool PUBLIC coppice_ward PRIVATE hwy::hwy Eigen3::Eigen)
coppice_add_cuda(coppice_pool)
