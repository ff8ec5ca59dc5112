find_package(CLI11 REQUIRED)

# The option groups, which the window takes too.
coppice_add_box(cli Options.cpp)
target_link_libraries(coppice_cli PUBLIC coppice_pipeline CLI11::CLI11)
