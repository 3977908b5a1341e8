// Reads the device code that nvcc puts into a program. A fatbin is an archive of one source file's PTX and machine code
// (cubins), each for some architecture.
#pragma once

#include <string_view>
#include <vector>

namespace kernelscope::emulator::cudart {

struct DeviceCode {
  std::vector<std::string_view> ptx;  // of each source file that has some for the card
  std::string_view cubin;             // empty if there is none for the card
  int cubin_architecture = 0;
};

/// `wrapper` is what a program passes to __cudaRegisterFatBinary. Compressed code is passed over.
DeviceCode device_code_for(const void* wrapper, int architecture);

}  // namespace kernelscope::emulator::cudart
