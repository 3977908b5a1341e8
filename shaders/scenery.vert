layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 vertex_normal;

uniform mat4 projection;
uniform vec3 offset;  // whole voxels, added first, so that two blocks place a shared vertex exactly alike
uniform vec3 scale;
uniform vec3 shift;
uniform bool is_z_up;

out vec3 position;
out vec3 normal;

void main() {
  position = (vertex + offset) * scale + shift;
  normal = normalize(vertex_normal * (scale.x / scale));
  if (is_z_up) {
    position = position.xzy * vec3(-1.0, 1.0, 1.0);
    normal = normal.xzy * vec3(-1.0, 1.0, 1.0);
  }
  gl_Position = projection * vec4(position, 1.0);
}
