add_subdirectory(driver)
coppice_add_tests(app coppice_driver)
set_property(TEST WorkerTest APPEND PROPERTY LABELS worker)

# It runs both programs.
add_dependencies(ExportingTest coppice-cli coppice_program)
target_compile_definitions(ExportingTest PRIVATE COPPICE_PROGRAMS="$<TARGET_FILE_DIR:coppice_program>")
