find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

file(GLOB sources CONFIGURE_DEPENDS *.cpp cpu/*.cpp)
coppice_add_box(ward ${sources})
target_link_libraries(coppice_ward PUBLIC coppice_tree PRIVATE hwy::hwy TBB::tbb Eigen3::Eigen)

# SSSE3 would serve only processors from before 2009, at a fifth of the compile time.
target_compile_definitions(coppice_ward PRIVATE HWY_DISABLED_TARGETS=HWY_SSSE3)
target_compile_options(coppice_ward PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>)

include(cuda/Cuda.cmake)
