find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# The option groups, which the window takes too.
file(GLOB options CONFIGURE_DEPENDS *Options.cpp)
coppice_add_box(cli ${options})
target_link_libraries(coppice_cli PUBLIC coppice_pipeline CLI11::CLI11)
coppice_precompile(coppice_cli <CLI/CLI.hpp>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${options})
add_executable(coppice-cli ${sources})
target_compile_definitions(coppice-cli PRIVATE COPPICE_VERSION="${PROJECT_VERSION}")
target_link_libraries(coppice-cli PRIVATE coppice_cli nlohmann_json::nlohmann_json)
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(coppice-cli REUSE_FROM coppice_cli)
endif()

# Nothing here is hot, and the argument parser is slow to optimise. -O0 would slow the engine, as the linker would pick
# these files' copies of inline functions. The precompiled header is refused unless both targets have the same flags.
target_compile_options(coppice_cli PRIVATE -Og)
target_compile_options(coppice-cli PRIVATE -Og -fPIC $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
