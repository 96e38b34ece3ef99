# cmake -DSYMBOL=name -DOUTPUT=x.c -DFILES="a;b" -P embed.cmake
# Writes FILES as an sp_embedded list. The assembler reads them, which is far quicker than compiling
# their bytes as text.
set(source "#include \"base/embedded.h\"\n\n")
foreach(path IN LISTS FILES)
  get_filename_component(name "${path}" NAME)
  string(MAKE_C_IDENTIFIER "${SYMBOL}_${name}" label)
  file(SIZE "${path}" length)
  string(APPEND source "extern const unsigned char ${label}[];\n"
         "__asm__(\".pushsection .rodata; ${label}: .incbin \\\"${path}\\\"; .byte 0; .popsection\");\n")
  string(APPEND rows "    {\"${name}\", ${label}, ${length}},\n")
endforeach()
file(WRITE "${OUTPUT}" "${source}\nconst sp_embedded ${SYMBOL}[] = {\n${rows}    {0, 0, 0},\n};\n")
