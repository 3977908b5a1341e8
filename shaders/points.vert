// A point's w picks its color. Nearer points are brighter, and each has its own magnitude, as stars do.
layout(location = 0) in vec4 point;

uniform mat4 projection;
uniform float focus_distance;
uniform float brightness;
uniform bool two_tone;

flat out vec3 light;

const vec3 kEmber = vec3(1.00, 0.30, 0.08);
const vec3 kGold = vec3(1.00, 0.72, 0.40);
const vec3 kIce = vec3(0.22, 0.48, 1.00);
const float kBrightestPoint = 6.0;

void main() {
  gl_Position = projection * vec4(point.xyz, 1.0);
  vec3 heat = point.w < 0.5 ? mix(kEmber, kGold, 2.0 * point.w) : mix(kGold, kIce, 2.0 * point.w - 1.0);
  vec3 tint = two_tone ? mix(mix(kEmber, kGold, 0.3), kIce, point.w) : heat;
  float draw = fract(float(gl_VertexID & 0xFFF) * 0.618034);
  float magnitude = 0.55 + 4.0 * pow(draw, 12.0);
  float nearness = clamp(focus_distance / gl_Position.w, 0.5, 2.0);
  light = tint * min(0.42 * brightness * magnitude * nearness * nearness, kBrightestPoint);
}
