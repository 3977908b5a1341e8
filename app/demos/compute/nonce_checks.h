#pragma once

#include "app/core/checks.h"
#include "kernels/nonce/search.h"

namespace kernelscope::nonce {

/// Hashes whole cells again by the reference: all that it can afford, and the one with the lowest hash.
void check_search(const Search& search, Checks& checks);
/// Those of FIPS 180, for the kernels' hash and the reference's.
void check_test_vectors(Device device, Checks& checks);
void check_first_block(const Found& found, Checks& checks);

}  // namespace kernelscope::nonce
