pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka was not found, so the tests will not be built")
  return()
endif()

if(SITEPLAY_SANITIZE)
  add_library(sanitizers OBJECT sanitizers.c)
  target_link_libraries(sanitizers PRIVATE PkgConfig::GLIB)
  target_sources(viewer INTERFACE $<TARGET_OBJECTS:sanitizers>)
  add_compile_definitions(SITEPLAY_SANITIZED)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC viewer PkgConfig::CMOCKA)
target_precompile_headers(test_support PRIVATE "${common_headers}")

# Each unit/NAME.c is a cmocka program, which looks for the importer beside itself.
file(CREATE_LINK ../siteplay-import ${CMAKE_CURRENT_BINARY_DIR}/siteplay-import SYMBOLIC)
file(CREATE_LINK ../siteplay-survey ${CMAKE_CURRENT_BINARY_DIR}/siteplay-survey SYMBOLIC)
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE test_support)
  target_precompile_headers(test_${name} REUSE_FROM test_support)
  add_test(NAME unit.${name} COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

add_executable(test_pinned_hashes pinned_hashes.c)
target_link_libraries(test_pinned_hashes PRIVATE libsiteplay PkgConfig::CMOCKA)
add_test(NAME pinned_hashes COMMAND test_pinned_hashes WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# The linker sends our own code's calls of the allocator, and no shared library's, through a counter.
add_executable(allocations allocations.c)
target_link_libraries(allocations PRIVATE test_support)
foreach(name malloc calloc realloc posix_memalign strdup)
  target_link_options(allocations PRIVATE -Wl,--wrap=${name})
endforeach()
add_test(NAME allocations COMMAND allocations WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_subdirectory(fuzz)

# system.web plays these traces in a browser.
add_executable(write_random_trace write_random_trace.c support/random_trace.c)
target_include_directories(write_random_trace PRIVATE .)
target_link_libraries(write_random_trace PRIVATE libsiteplay PkgConfig::GLIB)

# Each system/test_NAME.py uses the program from outside. Debian's SimPy is for its own Python.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)
file(GLOB system_tests CONFIGURE_DEPENDS system/test_*.py)
foreach(source IN LISTS system_tests)
  get_filename_component(name ${source} NAME_WE)
  string(REPLACE "test_" "system." label ${name})
  add_test(NAME ${label} COMMAND ${SYSTEM_PYTHON} -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/system)
  # A sanitizer's own exit status would pass for that of a trace with errors.
  set_tests_properties(${label} PROPERTIES ENVIRONMENT
    "SITEPLAY=$<TARGET_FILE:siteplay>;ASAN_OPTIONS=exitcode=99;UBSAN_OPTIONS=exitcode=99")
  set_property(TEST ${label} APPEND PROPERTY ENVIRONMENT
               XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
endforeach()

# With no times from an earlier run to go by, the longest must still start first.
set_tests_properties(system.export system.network system.page_controls system.python_browser
                     system.web system.window unit.one_rule
                     PROPERTIES COST 100)
if(SITEPLAY_SANITIZE)
  set_property(TEST system.web APPEND PROPERTY ENVIRONMENT SITEPLAY_SEEDS=4)
endif()

# The benchmark's yardsticks, each given every advantage. Only `./run bench` builds them.
add_executable(ceiling EXCLUDE_FROM_ALL bench/ceiling.c)
target_compile_options(ceiling PRIVATE -O3 -mavx2)
add_executable(scalar_paste EXCLUDE_FROM_ALL bench/scalar_paste.c)
target_compile_options(scalar_paste PRIVATE -O3)
target_link_libraries(scalar_paste PRIVATE m)
add_executable(extraction EXCLUDE_FROM_ALL bench/extraction.c)
target_link_libraries(extraction PRIVATE viewer)
add_executable(one_thread EXCLUDE_FROM_ALL bench/one_thread.c)
target_link_libraries(one_thread PRIVATE libsiteplay)
pkg_check_modules(OSG QUIET IMPORTED_TARGET openscenegraph gl)
if(OSG_FOUND)
  add_executable(osg_peer EXCLUDE_FROM_ALL bench/osg_peer.cpp)
  target_compile_options(osg_peer PRIVATE -O3 -march=native -ffp-contract=fast -w)
  target_link_libraries(osg_peer PRIVATE PkgConfig::OSG)
endif()
