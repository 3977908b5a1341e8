// Shows an image straight from the buffer that the kernel wrote. Each screen pixel is the mean of the area that it
// covers, so enlarged pixels stay crisp and a reduced image does not alias.
uniform samplerBuffer pixels;
uniform vec2 size;
uniform int stride;
uniform int first_row;  // of the image, that `pixels` holds
uniform int last_row;
uniform vec2 corner;      // the image's top left, in framebuffer pixels
uniform float footprint;  // image pixels a screen pixel

out vec4 color;

const float kMaxTaps = 6.0;  // along a side; a wider footprint is sampled
const float kCheckerSide = 8.0;

vec4 fetch(vec2 texel) {
  vec4 value = texelFetch(pixels, (clamp(int(texel.y), first_row, last_row) - first_row) * stride + int(texel.x));
#ifdef GREY
  return vec4(value.rrr, 1.0);
#else
  return vec4(value.rgb * value.a, value.a);
#endif
}

vec4 mean_of_area(vec2 center) {
  vec2 from = clamp(center - 0.5 * footprint, vec2(0.0), size - 0.01);
  vec2 to = clamp(center + 0.5 * footprint, from + 0.001, size);
  float hop = ceil(footprint / kMaxTaps);
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (float y = floor(from.y); y < to.y; y += hop) {
    for (float x = floor(from.x); x < to.x; x += hop) {
      vec2 covered = min(vec2(x, y) + hop, to) - max(vec2(x, y), from);
      sum += covered.x * covered.y * fetch(vec2(x, y));
      total += covered.x * covered.y;
    }
  }
  return sum / total;
}

void main() {
  vec2 center = vec2(gl_FragCoord.x - corner.x, corner.y - gl_FragCoord.y) * footprint;
#ifdef ONE_TO_ONE
  vec4 value = fetch(min(center, size - 0.5));
#else
  vec4 value = mean_of_area(center);
#endif
  vec2 square = floor(gl_FragCoord.xy / kCheckerSide);
  float checker = 0.25 + 0.1 * mod(square.x + square.y, 2.0);
  color = vec4(value.rgb + (1.0 - value.a) * checker, 1.0);
}
