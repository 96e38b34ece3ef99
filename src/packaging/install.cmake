# The install tree, which may be moved, and the Debian package of it.
include(CMakePackageConfigHelpers)

set(data ${CMAKE_INSTALL_DATADIR}/siteplay)
set(made ${PROJECT_BINARY_DIR}/packaging)

install(TARGETS siteplay siteplay-import siteplay-survey)
install(DIRECTORY traces/ DESTINATION ${data} USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(DIRECTORY models/ DESTINATION ${data}/models FILES_MATCHING PATTERN *.glb
        REGEX "/models/[^./]+$" EXCLUDE)
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)
install(CODE "execute_process(COMMAND \"${SYSTEM_PYTHON}\" \"${CMAKE_CURRENT_LIST_DIR}/python_package.py\"
              folder \"${PROJECT_BINARY_DIR}\" \"${made}/python\" COMMAND_ERROR_IS_FATAL ANY)")
install(DIRECTORY ${made}/python/siteplay DESTINATION lib/python3/dist-packages)
install(FILES ${web_player} DESTINATION ${data} OPTIONAL)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN *.py EXCLUDE PATTERN __pycache__ EXCLUDE)

# Installs what `siteplay help OPTION` prints. Not at build time, so that no build runs siteplay.
function(install_help option name destination)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:siteplay>\" help ${option}
                OUTPUT_FILE \"${made}/${name}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${made}/${name} DESTINATION ${destination})
endfunction()
install_help(--man siteplay.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_help(--completion siteplay ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# The library.
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/siteplay)
list(JOIN core_modules " " modules)
file(RELATIVE_PATH includes_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_package_config_file(src/packaging/siteplay-config.cmake.in ${made}/siteplay-config.cmake
  INSTALL_DESTINATION ${package} PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(${made}/siteplay-config-version.cmake
  COMPATIBILITY SameMajorVersion)
configure_file(src/packaging/siteplay.pc.in ${made}/siteplay.pc @ONLY)
install(TARGETS libsiteplay)
install(DIRECTORY include/siteplay TYPE INCLUDE)
install(FILES ${made}/siteplay-config.cmake ${made}/siteplay-config-version.cmake
        DESTINATION ${package})
install(FILES ${made}/siteplay.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The siteplay maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "3D animation player for simulated construction")
set(CPACK_PACKAGE_DESCRIPTION
    "Plays the trace that a discrete-event model prints, from a file or a pipe,
with machines, concrete, water and dust, and exports pictures and video.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON) # which finds GDAL and libxml2 too
# These are loaded at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl-mesa0, libgl1, libgl1-mesa-dri, fonts-dejavu-core")
if(SITEPLAY_IFC)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", nodejs (>= 18)")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "ffmpeg, fonts-roboto-unhinted, fonts-wqy-microhei, libdecor-0-plugin-1-cairo, python3-simpy3")
# A program that links libsiteplay needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, libstb-dev, pkg-config")
include(CPack)
