layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;

uniform mat4 projection;

out vec3 light;

void main() {
  gl_Position = projection * vec4(position, 1.0);
  light = tint.rgb * tint.a;
}
