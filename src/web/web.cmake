# The web player, under Emscripten: player.html, which is a page that lacks only its payload.
find_program(ESBUILD esbuild REQUIRED)
find_program(PYTHON python3 REQUIRED)

# The libraries are headers alone. They are linked into one folder, because /usr/include also has
# the headers of the machine's own libc.
set(headers ${PROJECT_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers})
file(GLOB libraries /usr/include/stb/* /usr/include/cglm /usr/include/fast_float
     /usr/include/dragonbox-*/dragonbox)
foreach(library IN LISTS libraries)
  get_filename_component(name ${library} NAME)
  file(CREATE_LINK ${library} ${headers}/${name} SYMBOLIC)
endforeach()

sources_in(web_sources render ui web)
list(APPEND web_sources ${core_sources} src/app/time_option.c
     src/app/state/frame_json.c src/app/state/json.c src/app/state/shortest.cpp)
list(REMOVE_ITEM web_sources ${app_os_sources})
list(FILTER web_sources EXCLUDE REGEX "/(os/process|assets/import_process)\\.c$")
list(FILTER web_sources EXCLUDE REGEX "/ui/native/")

add_executable(engine ${web_sources})
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
embed(engine sp_shaders ${shaders})
target_include_directories(engine PRIVATE include src)
target_include_directories(engine SYSTEM PRIVATE ${headers})
target_compile_definitions(engine PRIVATE SITEPLAY_VERSION="${PROJECT_VERSION}" LANES=4)
# An assertion names its file, and a page must not tell where it was built.
target_compile_options(engine PRIVATE -msimd128 -ffile-prefix-map=${PROJECT_BINARY_DIR}/=
                       -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
target_link_options(engine PRIVATE --no-entry -sMODULARIZE -sEXPORT_NAME=createEngine
  -sENVIRONMENT=web -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH
  -sTOTAL_STACK=8MB -sINITIAL_MEMORY=64MB -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=UTF8ToString)

set(web ${PROJECT_SOURCE_DIR}/src/web)
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS src/web/*.js src/web/*.html src/web/*.css)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/player.html
  COMMAND ${ESBUILD} main.js --bundle --log-level=warning --outfile=${PROJECT_BINARY_DIR}/page.js
  COMMAND ${PYTHON} assemble.py ${PROJECT_BINARY_DIR}
  DEPENDS engine ${page_files} ${web}/assemble.py
  WORKING_DIRECTORY ${web} VERBATIM)
add_custom_target(player ALL DEPENDS ${PROJECT_BINARY_DIR}/player.html)
