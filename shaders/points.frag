flat in vec3 light;
out vec4 color;

void main() {
  vec2 offset = 2.0 * gl_PointCoord - 1.0;
  float falloff = max(1.0 - dot(offset, offset), 0.0);
  color = vec4(light * falloff * falloff, 0.0);
}
