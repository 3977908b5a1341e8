// A zoom into the Mandelbrot set. Arithmetic bounds it, and a warp is as slow as its slowest pixel.
// Try --define Real=double, and then a greater depth; or --fast-math.

#ifndef Real
using Real = float;
#endif

KS_PARAMETER(int, iterations, 200, 1, 10000, "A point that has not escaped by then counts as inside");
KS_PARAMETER(float, depth, 9, 0, 30, "The zoom turns back at e to this power");
KS_PARAMETER(float, hue, 0.55, 0, 1, "Shifts the colors");

__device__ float3 shade(float2 at, Frame frame) {
  const Real span = 3 * expf(-depth * (0.5F - (0.5F * cosf((0.15F * frame.time) + 1))));
  const Real cx = static_cast<Real>(-0.101096363845622) + ((at.x - 0.5F) * frame.aspect * span);
  const Real cy = static_cast<Real>(0.956286510809142) - ((at.y - 0.5F) * span);
  Real x = 0;
  Real y = 0;
  for (int i = 0; i < iterations; ++i) {
    const Real next_x = (x * x) - (y * y) + cx;
    y = (2 * x * y) + cy;
    x = next_x;
    const float squared = (x * x) + (y * y);
    if (squared < 256) continue;
    // How far past the limit the point flew gives a fraction of a step, which smooths the bands away.
    const float angle = (6.2832F * hue) + (1.6F * sqrtf(i + 4 - log2f(log2f(squared))));
    return 0.5F + (0.5F * make_float3(cosf(angle), cosf(angle + 0.6F), cosf(angle + 1.1F)));
  }
  return {0.01F, 0.01F, 0.03F};
}
