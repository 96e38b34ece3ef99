# cmake -DSYMBOL=name -DOUTPUT=x.c -DFILES="a;b" -P embed.cmake
# Writes FILES as an sp_embedded list. A string literal compiles far quicker than a list of numbers.
file(WRITE "${OUTPUT}" "#include \"base/embedded.h\"\n\nconst sp_embedded ${SYMBOL}[] = {\n")
foreach(path IN LISTS FILES)
  get_filename_component(name "${path}" NAME)
  file(SIZE "${path}" length)
  file(READ "${path}" digits HEX)
  # Each match is slow, so one takes eight bytes. The zeros complete the last eight.
  string(REGEX REPLACE "(..)(..)(..)(..)(..)(..)(..)(..)" [[\\x\1\\x\2\\x\3\\x\4\\x\5\\x\6\\x\7\\x\8]]
         bytes "${digits}0000000000000000")
  file(APPEND "${OUTPUT}" "{\"${name}\", (const unsigned char *)\"${bytes}\", ${length}},\n")
endforeach()
file(APPEND "${OUTPUT}" "{0, 0, 0}};\n")
