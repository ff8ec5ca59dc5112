# The CUDA back end where there is a toolkit, and otherwise a refusal that says why.
if(COPPICE_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()

if(NOT COPPICE_CUDA OR NOT CUDAToolkit_FOUND)
  message(STATUS "Coppice: building without CUDA")
  target_sources(coppice_ward PRIVATE ${CMAKE_CURRENT_LIST_DIR}/WithoutToolkit.cpp)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # The driver compiles the last entry's PTX for later cards.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
endif()
if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
enable_language(CUDA)
# CMake 3.25.1 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

file(GLOB kernels CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cu)
file(GLOB host_code CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
list(FILTER host_code EXCLUDE REGEX WithoutToolkit)
target_sources(coppice_ward PRIVATE ${kernels} ${host_code})
set_target_properties(coppice_ward PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}"
                                              CUDA_VISIBILITY_PRESET hidden CUDA_RUNTIME_LIBRARY None)
target_compile_options(coppice_ward PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-lineinfo>")
target_link_libraries(coppice_ward PRIVATE CUDA::cudart_static)
