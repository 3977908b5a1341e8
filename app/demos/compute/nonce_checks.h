#pragma once

#include "app/core/checks.h"
#include "kernels/nonce/search.h"

namespace kernelscope::nonce {

/// Recomputes whole cells with the reference hash: as many as fit into a fixed budget of hashes, and also the cell with
/// the lowest hash.
void check_search(const Search& search, Checks& checks);
/// Checks both the kernels' hash and the reference hash against the test vectors of the FIPS 180 standard.
void check_test_vectors(Device device, Checks& checks);
void check_first_block(const Found& found, Checks& checks);

}  // namespace kernelscope::nonce
