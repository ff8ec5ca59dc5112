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
    if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
      list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real)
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
  file(GLOB sources CONFIGURE_DEPENDS cuda/*.cu cuda/*.cpp)
  list(FILTER sources EXCLUDE REGEX WithoutToolkit)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}"
                                             CUDA_VISIBILITY_PRESET hidden CUDA_RUNTIME_LIBRARY None)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-lineinfo>")
  target_link_libraries(${target} PRIVATE CUDA::cudart_static)
endfunction()
