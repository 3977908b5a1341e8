#include <span>

#include "app/modes/modes.h"

int main(int argc, char** argv) { return kernelscope::run_program(std::span(argv, argc).subspan(1)); }
