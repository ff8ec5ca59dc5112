find_package(CLI11 REQUIRED)

# The option groups, which the window takes too.
coppice_add_box(cli Options.cpp)
target_link_libraries(coppice_cli PUBLIC coppice_pipeline CLI11::CLI11)

find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/Options\\.cpp$")
add_executable(coppice-cli ${sources})
target_compile_definitions(coppice-cli PRIVATE COPPICE_VERSION="${PROJECT_VERSION}")
target_link_libraries(coppice-cli PRIVATE coppice_cli nlohmann_json::nlohmann_json TBB::tbb)

# Nothing here is hot, and the argument parser is slow to optimise.
target_compile_options(coppice_cli PRIVATE -O0)
target_compile_options(coppice-cli PRIVATE -O0)
