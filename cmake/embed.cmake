# embed_files(<variable> FILES <path>... NAMED <name> <path>...)
# Writes the source of embedded_file() and sets <variable> to its path. The assembler reads the files, which is
# far quicker than compiling a font as an array.
function(embed_files variable)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FILES;NAMED")
  foreach(path IN LISTS arg_FILES)
    cmake_path(GET path FILENAME name)
    list(APPEND arg_NAMED "${name}" "${path}")
  endforeach()

  while(arg_NAMED)
    list(POP_FRONT arg_NAMED name path)
    list(APPEND paths "${path}")
    string(MAKE_C_IDENTIFIER "embedded_${name}" symbol)
    string(APPEND definitions
      "asm(R\"asm(.pushsection .rodata\n${symbol}: .incbin \"${path}\"\n${symbol}_end: .popsection)asm\");\n"
      "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "  {\"${name}\", ${symbol}, ${symbol}_end},\n")
  endwhile()

  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "app/core/embedded.h"

#include <stdexcept>
#include <string>

@definitions@
static const struct {
  std::string_view name;
  const char *first, *last;
} kEmbedded[] = {
@entries@};

std::string_view kernelscope::embedded_file(std::string_view name) {
  for (const auto& file : kEmbedded) {
    if (file.name == name) return {file.first, file.last};
  }
  throw std::logic_error("nothing is embedded as " + std::string(name));
}

std::vector<std::string_view> kernelscope::embedded_names(std::string_view prefix) {
  std::vector<std::string_view> names;
  for (const auto& file : kEmbedded) {
    if (file.name.starts_with(prefix)) names.push_back(file.name);
  }
  return names;
}
]])
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${paths}")
  set(${variable} "${source}" PARENT_SCOPE)
endfunction()
