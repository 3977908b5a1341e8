// The easy form: one function from a place in the picture to its color. Every pixel gets a thread of its own.
// Change a number, save, and watch.

KS_PARAMETER(float, speed, 1, 0, 10, "How fast the rings move");
KS_COLOR(top, 0.08, 0.12, 0.45, "The color at the top");
KS_COLOR(bottom, 1.0, 0.55, 0.3, "The color at the bottom");

// `at` runs from (0, 0) at the top left to (1, 1), and so does the pointer.
__device__ float3 shade(float2 at, Frame frame) {
  const float away = length((at - frame.pointer) * make_float2(frame.aspect, 1));
  const float rings = sinf((40 * away) - (3 * speed * frame.time)) * expf(-4 * away);
  return mix(top, bottom, at.y) + (0.25F * rings);
}
