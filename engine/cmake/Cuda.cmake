# Finds the CUDA Toolkit, and gives a box its CUDA code.
if(COPPICE_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()

if(COPPICE_CUDA AND CUDAToolkit_FOUND)
  set(coppice_has_cuda ON)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for Turing, Ampere and Hopper, and Hopper's PTX, which the driver compiles for any later card.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
    # A driver older than the toolkit cannot compile its PTX, so both families of Blackwell get machine code too.
    # Making it from Hopper's PTX, as a driver would, saves parsing the source twice more.
    if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
      add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_90,code=[sm_100,sm_120]>")
    endif()
  endif()
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  enable_language(CUDA)
  # CMake 3.25.1 does not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
else()
  message(STATUS "Coppice: building without CUDA")
endif()

# coppice_add_cuda(TARGET) adds the current folder's cuda/ to a box. Without a toolkit it adds only
# cuda/WithoutToolkit.cpp, whose functions say why they cannot work.
function(coppice_add_cuda target)
  if(NOT coppice_has_cuda)
    file(GLOB refusals CONFIGURE_DEPENDS cuda/WithoutToolkit.cpp)
    target_sources(${target} PRIVATE ${refusals})
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS cuda/*.cpp)
  list(FILTER sources EXCLUDE REGEX WithoutToolkit)
  file(GLOB kernels CONFIGURE_DEPENDS cuda/*.cu)
  # CMake makes unity builds of CUDA files only from 3.31 on.
  if(CMAKE_UNITY_BUILD AND kernels)
    list(TRANSFORM kernels REPLACE ".+" "#include \"\\0\"")
    list(JOIN kernels "\n" includes)
    set(kernels ${CMAKE_CURRENT_BINARY_DIR}/Kernels.cu)
    file(CONFIGURE OUTPUT ${kernels} CONTENT "@includes@\n" @ONLY)
  endif()
  target_sources(${target} PRIVATE ${sources} ${kernels})
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}"
                                             CUDA_VISIBILITY_PRESET hidden CUDA_RUNTIME_LIBRARY None)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-lineinfo>")
  target_link_libraries(${target} PRIVATE CUDA::cudart_static)
endfunction()
