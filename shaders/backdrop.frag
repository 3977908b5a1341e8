// A dim pool of light behind a mesh.
in vec2 uv;
out vec4 color;

void main() {
  vec2 offset = uv - vec2(0.5, 0.55);
  float pool = 1.0 / (1.0 + 7.0 * dot(offset, offset));
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) / 255.0;  // hides the bands of a dark gradient
  color = vec4(mix(vec3(0.01, 0.012, 0.025), vec3(0.085, 0.11, 0.19), pool) + dither, 1.0);
}
