// The kernels as a library, with no GL; docs/library.md is the guide.
#pragma once

#include "kernels/bilateral/bilateral.h"
#include "kernels/box/box.h"
#include "kernels/denoise/denoise.h"
#include "kernels/gaussian/gaussian.h"
#include "kernels/histogram/histogram.h"
#include "kernels/nbody/models.h"
#include "kernels/nbody/simulation.h"
#include "kernels/runtime/errors.h"
#include "kernels/runtime/timer.h"
#include "kernels/sobel/sobel.h"
#include "kernels/summed_area/summed_area.h"
