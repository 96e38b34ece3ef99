# The IFC converter: its scripts, and web-ifc from npm at the version that the lock file pins.
set(ifc_source ${CMAKE_CURRENT_LIST_DIR})
set(ifc_built ${PROJECT_BINARY_DIR}/siteplay-ifc)
set(ifc_installed ${CMAKE_INSTALL_DATADIR}/siteplay/ifc)
file(GLOB ifc_scripts CONFIGURE_DEPENDS ${ifc_source}/*.js)
set(ifc_manifests ${ifc_source}/package.json ${ifc_source}/package-lock.json)

# A cached conversion is used only by the converter that made it.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ifc_scripts} ${ifc_manifests})
set(ifc_digest "")
foreach(file IN LISTS ifc_scripts ifc_manifests)
  file(SHA256 ${file} digest)
  string(SHA256 ifc_digest "${ifc_digest}${digest}")
endforeach()
file(RELATIVE_PATH ifc_from_program ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_DATADIR}/siteplay/ifc)
set_source_files_properties(${ifc_source}/ifc.c PROPERTIES COMPILE_DEFINITIONS
  "SITEPLAY_IFC_DIGEST=\"${ifc_digest}\";SITEPLAY_IFC_FROM_PROGRAM=\"${ifc_from_program}\"")

option(SITEPLAY_IFC "Read IFC, which needs npm to build and Node.js to run" ON)
if(NOT SITEPLAY_IFC)
  return()
endif()
find_program(NPM npm REQUIRED)
file(MAKE_DIRECTORY ${ifc_built})
foreach(file IN LISTS ifc_scripts ifc_manifests)
  configure_file(${file} ${ifc_built}/ COPYONLY)
endforeach()
set(web_ifc ${ifc_built}/node_modules/web-ifc)
add_custom_command(
  OUTPUT ${ifc_built}/installed
  COMMAND ${NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund
          --no-update-notifier --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch installed
  DEPENDS ${ifc_built}/package-lock.json
  WORKING_DIRECTORY ${ifc_built}
  VERBATIM)
add_custom_target(web_ifc DEPENDS ${ifc_built}/installed)
add_dependencies(siteplay-import web_ifc)

install(FILES ${ifc_scripts} ${ifc_source}/package.json DESTINATION ${ifc_installed})
install(FILES ${web_ifc}/package.json ${web_ifc}/LICENSE.md ${web_ifc}/web-ifc-api-node.js
              ${web_ifc}/web-ifc-node.wasm DESTINATION ${ifc_installed}/node_modules/web-ifc)
