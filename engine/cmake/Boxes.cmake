# Build settings, and the one way to declare a box of the architecture.
include_guard(GLOBAL)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
if(CMAKE_UNITY_BUILD)
  # Large enough to share the headers, and small enough to keep several cores busy.
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)
  # gcc takes the files for headers, and would warn of each member whose type is in an anonymous namespace.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endif()
# A project that fetches the engine and names no kind of build still gets a fast one.
add_compile_options($<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:>>:-O2>)
# On ARM64 the kernels are compiled for NEON alone, as they keep vectors in structs and arrays, which SVE does not
# allow. Highway marks its NEON functions "+crypto", and gcc inlines them only into code that has the same mark.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-march=armv8-a+crypto>)
endif()

# coppice_add_box(NAME SOURCES...) makes the static library coppice_NAME from the current folder.
#
# Its headers are reached as "NAME/Header.h" through a folder that holds a link to this box alone. A target thus sees
# only the boxes that it links, and an include that points the wrong way fails to compile.
function(coppice_add_box name)
  set(door ${PROJECT_BINARY_DIR}/boxes/${name})
  file(MAKE_DIRECTORY ${door})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${door}/${name} SYMBOLIC)
  add_library(coppice_${name} STATIC ${ARGN})
  target_include_directories(coppice_${name} PUBLIC ${door})
  # Highway includes a file of kernels once for each instruction set, so a unity build must compile it alone.
  foreach(source ${ARGN})
    file(STRINGS ${source} kernels REGEX "^#include <hwy/foreach_target.h>")
    if(kernels)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# coppice_precompile(TARGET [HEADER...]) parses the usual standard headers, and those given, once for all its files.
# A unity build has too few files to gain from that.
function(coppice_precompile target)
  if(CMAKE_UNITY_BUILD)
    return()
  endif()
  set(headers <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <mutex> <numeric> <optional> <span>
              <stop_token> <string> <vector> <fmt/format.h> ${ARGN})
  list(TRANSFORM headers REPLACE "<(.*)>" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
  # Lets a compiler cache see through the precompiled header.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess>)
endfunction()

function(coppice_add_folders)
  foreach(folder ${ARGN})
    add_subdirectory(${folder})
  endforeach()
endfunction()
