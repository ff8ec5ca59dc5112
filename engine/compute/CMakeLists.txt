find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
coppice_add_box(compute ${sources})
target_link_libraries(coppice_compute PUBLIC coppice_core PRIVATE hwy::hwy TBB::tbb)
coppice_add_cuda(coppice_compute)

# SSSE3 would serve only processors from before 2009, at a fifth of the compile time.
target_compile_definitions(coppice_compute PUBLIC HWY_DISABLED_TARGETS=HWY_SSSE3)
