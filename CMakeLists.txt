cmake_minimum_required(VERSION 3.20)
project(siteplay VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(SITEPLAY_WERROR "Treat warnings as errors" OFF)
set(SITEPLAY_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2")

# A fused multiply-add rounds differently, and would make a frame depend on the processor.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>
                    $<$<BOOL:${SITEPLAY_WERROR}>:-Werror>)
add_compile_definitions(_POSIX_C_SOURCE=200809L)
# What later releases of GLib deprecate has no replacement in Debian 12's.
add_compile_definitions(GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68)
if(SITEPLAY_SANITIZE)
  add_compile_options(-fsanitize=${SITEPLAY_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SITEPLAY_SANITIZE})
  set_source_files_properties(src/base/os/process.c PROPERTIES COMPILE_DEFINITIONS SITEPLAY_SANITIZED)
endif()

# Gives every C and C++ file in these folders of src/.
function(sources_in result)
  set(patterns)
  foreach(folder IN LISTS ARGN)
    list(APPEND patterns src/${folder}/*.c src/${folder}/*.cpp)
  endforeach()
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${patterns})
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Compiles the files that follow into `target`, as the sp_embedded list `symbol`.
function(embed target symbol)
  set(files ${ARGN})
  set(script ${PROJECT_SOURCE_DIR}/src/base/embed.cmake)
  set(output ${PROJECT_BINARY_DIR}/${symbol}.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DOUTPUT=${output} "-DFILES=${files}" -P ${script}
    DEPENDS ${files} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# Only the commands use these calls of the operating system, and they may use GLib.
set(app_os_sources src/base/os/descriptors.c src/base/os/interrupt.c src/base/os/sockets.c)
list(TRANSFORM app_os_sources PREPEND ${PROJECT_SOURCE_DIR}/)

sources_in(core_sources base trace assets frame scene ground fluid effects engine)

if(EMSCRIPTEN)
  include(src/web/web.cmake)
  return()
endif()

find_package(PkgConfig REQUIRED)
set(core_modules stb)
pkg_check_modules(CORE REQUIRED IMPORTED_TARGET ${core_modules})
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(READERS REQUIRED IMPORTED_TARGET assimp draco json-c libwebp zlib)
pkg_check_modules(VIEW REQUIRED IMPORTED_TARGET imgui glfw3 egl cglm fontconfig libpng)
pkg_check_modules(FCL REQUIRED fcl)
find_package(meshoptimizer REQUIRED)
find_package(dragonbox REQUIRED)
find_package(Coin CONFIG)
find_library(CSV_LIBRARY csv REQUIRED)
find_program(GLAD glad REQUIRED)

# libsiteplay: text in, frames out. It needs no GL, GLib or assimp.
set(kernel_sources ${core_sources})
list(FILTER kernel_sources INCLUDE REGEX "/kernel\\.c$")
list(REMOVE_ITEM core_sources ${kernel_sources} ${app_os_sources})
add_library(libsiteplay STATIC ${core_sources})
set_target_properties(libsiteplay PROPERTIES OUTPUT_NAME siteplay)
target_include_directories(libsiteplay PUBLIC include src)
target_compile_definitions(libsiteplay PRIVATE SITEPLAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(libsiteplay PUBLIC PkgConfig::CORE m)

# Compiles every kernel.c for one vector width, with these flags. See src/fluid/kernel/dispatch.h.
function(add_kernels lanes)
  add_library(kernels_${lanes} OBJECT ${kernel_sources})
  target_include_directories(kernels_${lanes} PRIVATE
                             $<TARGET_PROPERTY:libsiteplay,INCLUDE_DIRECTORIES>)
  target_compile_options(kernels_${lanes} PRIVATE -DLANES=${lanes} ${ARGN})
  if(SITEPLAY_SANITIZE MATCHES "fuzzer")
    # These checks keep every vector in memory, and slow the search. `./run sanitize` has them.
    target_compile_options(kernels_${lanes} PRIVATE -fno-sanitize-address-use-after-scope
                           -fno-sanitize=null,alignment,object-size,pointer-overflow)
  endif()
  target_sources(libsiteplay PRIVATE $<TARGET_OBJECTS:kernels_${lanes}>)
endfunction()
add_kernels(4)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernels(8 -mavx2)
  add_kernels(16 -mavx512dq)
endif()

# The importer reads a model file in a process of its own. It makes libsiteplay's bundled models, so
# it cannot link libsiteplay, and compiles the few files that the two share.
sources_in(importer_sources importer)
list(FILTER importer_sources EXCLUDE REGEX "/src/importer/survey/")
if(NOT Coin_FOUND)
  list(FILTER importer_sources EXCLUDE REGEX "/(vrml.c|coin.cpp)$")
endif()
set(importer_support
  src/assets/files.c src/assets/image_cache.c src/assets/import_process.c src/assets/raw_model.c
  src/assets/serialized_model.c src/assets/survey_file.c
  src/base/array.c src/base/error.c src/base/memory.c
  src/base/os/paths.c src/base/os/process.c src/base/string.c src/trace/characters.c)
add_executable(siteplay-import ${importer_sources} ${importer_support})
target_include_directories(siteplay-import PRIVATE include src)
target_compile_definitions(siteplay-import PRIVATE SITEPLAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(siteplay-import PRIVATE PkgConfig::CORE PkgConfig::GLIB PkgConfig::READERS
                                              meshoptimizer::meshoptimizer m)
if(Coin_FOUND)
  target_compile_definitions(siteplay-import PRIVATE SITEPLAY_VRML)
  target_link_libraries(siteplay-import PRIVATE Coin::Coin)
endif()

# The second importer reads survey and map files. It alone pays for loading GDAL.
pkg_check_modules(SURVEY REQUIRED IMPORTED_TARGET gdal>=3.4 libxml-2.0)
sources_in(survey_sources importer/survey)
add_executable(siteplay-survey ${survey_sources} ${importer_support})
target_include_directories(siteplay-survey PRIVATE include src)
target_compile_definitions(siteplay-survey PRIVATE SITEPLAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(siteplay-survey PRIVATE PkgConfig::CORE PkgConfig::GLIB PkgConfig::SURVEY m)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/models)
file(GLOB models CONFIGURE_DEPENDS models/*.glb)
foreach(model IN LISTS models)
  get_filename_component(name ${model} NAME_WE)
  set(serialized ${PROJECT_BINARY_DIR}/models/${name})
  add_custom_command(OUTPUT ${serialized} COMMAND siteplay-import --bundled ${model} > ${serialized}
                     DEPENDS ${model} siteplay-import VERBATIM)
  list(APPEND serialized_models ${serialized})
endforeach()
embed(libsiteplay sp_bundled_models ${serialized_models})

# Without --reproducible glad downloads the GL specification.
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/glad/src/gl.c ${PROJECT_BINARY_DIR}/glad/include/glad/gl.h
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=3.3
          --extensions GL_EXT_texture_filter_anisotropic --out-path ${PROJECT_BINARY_DIR}/glad c
  VERBATIM)
add_library(glad STATIC ${PROJECT_BINARY_DIR}/glad/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/glad/include)

# Everything else but main(), so that tests can link it.
sources_in(viewer_sources render clash ui app)
list(FILTER viewer_sources EXCLUDE REGEX "src/app/main\\.c$")
add_library(viewer STATIC ${viewer_sources} ${app_os_sources})
target_link_libraries(viewer PUBLIC libsiteplay glad PkgConfig::GLIB PkgConfig::VIEW ${CSV_LIBRARY})
target_include_directories(viewer SYSTEM PRIVATE ${FCL_INCLUDE_DIRS})
target_link_libraries(viewer PRIVATE dragonbox::dragonbox z)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
embed(viewer sp_shaders ${shaders})

# Reading GLib's headers is a third of compiling a file. Only app/ and ui/native/ use GLib.
set(common_headers "$<$<COMPILE_LANGUAGE:C>:<glib.h$<ANGLE-R>;<math.h$<ANGLE-R>>")
target_precompile_headers(viewer PRIVATE "${common_headers}")
sources_in(render_sources render clash ui)
set_property(SOURCE ${render_sources} ${app_os_sources} PROPERTY SKIP_PRECOMPILE_HEADERS ON)

add_executable(siteplay src/app/main.c)
target_link_libraries(siteplay PRIVATE viewer)
add_dependencies(viewer siteplay-survey)

# An example model, which needs only emit.h.
add_executable(readymix traces/readymix.c)
target_include_directories(readymix PRIVATE include)
target_link_libraries(readymix PRIVATE m)

# `siteplay demo` finds the demos, and `export` the web player, from where the program is.
include(GNUInstallDirs)
file(RELATIVE_PATH demos ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/siteplay)
set_source_files_properties(src/app/demo.c src/app/export/page.c PROPERTIES
                            COMPILE_DEFINITIONS SITEPLAY_DATA_FROM_PROGRAM="${demos}")
set(web_player ${PROJECT_SOURCE_DIR}/build-web/player.html) # which `./run web` builds
file(CREATE_LINK ${web_player} ${PROJECT_BINARY_DIR}/siteplay-player.html SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/traces ${PROJECT_BINARY_DIR}/siteplay-demos SYMBOLIC)

include(src/importer/ifc/ifc.cmake)
include(src/packaging/install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
