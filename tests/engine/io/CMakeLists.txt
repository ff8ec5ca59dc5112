find_package(HDF5 REQUIRED COMPONENTS C)

add_compile_definitions(TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
coppice_add_tests(files coppice_io HDF5::HDF5)
