# Each NAME.c is a libFuzzer target, which `./run fuzz` links and runs. Other builds only compile
# them, to keep them current.
foreach(name lexer parser protocol)
  if(SITEPLAY_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(fuzz_${name} ${name}.c)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.c)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE libsiteplay PkgConfig::GLIB)
endforeach()

# Naming these saves building the whole viewer.
set(src ${PROJECT_SOURCE_DIR}/src)
target_sources(fuzz_protocol PRIVATE ${src}/app/network/playhead.c ${src}/app/network/protocol.c
                                     ${src}/ui/transport.c)
target_sources(fuzz_protocol PRIVATE ${app_os_sources})

add_executable(fuzz_seeds seeds.c ../support/random_trace.c ${src}/app/network/protocol.c)
target_sources(fuzz_seeds PRIVATE ${app_os_sources})
target_include_directories(fuzz_seeds PRIVATE ..)
target_link_libraries(fuzz_seeds PRIVATE libsiteplay PkgConfig::GLIB)
