find_package(HDF5 1.10 REQUIRED COMPONENTS C)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(lzf REQUIRED IMPORTED_TARGET liblzf)
find_library(csv_library csv REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
coppice_add_box(io ${sources})
coppice_precompile(coppice_io)
target_link_libraries(coppice_io
  PUBLIC coppice_tree
  PRIVATE HDF5::HDF5 nlohmann_json::nlohmann_json PkgConfig::lzf TBB::tbb ${csv_library})
