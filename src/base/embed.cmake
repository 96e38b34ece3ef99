# cmake -DSYMBOL=name -DOUTPUT=x.c -DFILES="a;b" -P embed.cmake
# Writes FILES as an sp_embedded list.
set(source "#include \"base/embedded.h\"\n\nconst sp_embedded ${SYMBOL}[] = {\n")
foreach(path IN LISTS FILES)
  get_filename_component(name "${path}" NAME)
  file(SIZE "${path}" length)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND source "    {\"${name}\", (const unsigned char *)\"${escaped}\", ${length}},\n")
endforeach()
file(WRITE "${OUTPUT}" "${source}    {0, 0, 0},\n};\n")
