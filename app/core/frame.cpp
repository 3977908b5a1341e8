#include "app/core/frame.h"

#include <limits>

#include "app/core/pacer.h"

namespace kernelscope {

double Frame::run_in_pieces(const AdvanceWork& advance, WorkPriority priority) const {
  if (pacer != nullptr) return pacer->run(device, advance, priority);
  double done = 0;
  for (WorkPiece piece; !piece.is_last; done += piece.amount) piece = advance(std::numeric_limits<double>::infinity());
  return done;
}

}  // namespace kernelscope
