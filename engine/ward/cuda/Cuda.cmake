target_sources(coppice_ward PRIVATE ${CMAKE_CURRENT_LIST_DIR}/WithoutToolkit.cpp)
