coppice_add_tests(files coppice_pipeline)
set_property(TEST PipelineTest APPEND PROPERTY LABELS worker)
