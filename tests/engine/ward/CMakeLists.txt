find_package(hwy REQUIRED)
coppice_add_tests(engine coppice_ward hwy::hwy)
set_property(TEST ParallelTest APPEND PROPERTY LABELS worker)
