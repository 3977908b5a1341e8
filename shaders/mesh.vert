// A grid's vertices carry no normals; they come from the neighbours, read from the same buffer.
layout(location = 0) in vec4 vertex;

uniform samplerBuffer vertices;
uniform mat4 projection;
uniform int columns;
uniform int rows;

out vec3 position;
out vec3 normal;

vec3 vertex_at(int x, int y) {
  return texelFetch(vertices, clamp(y, 0, rows - 1) * columns + clamp(x, 0, columns - 1)).xyz;
}

void main() {
  position = vertex.xyz;
  normal = vec3(0.0, 1.0, 0.0);
#ifdef LIT
  int x = gl_VertexID % columns;
  int y = gl_VertexID / columns;
  normal = normalize(cross(vertex_at(x, y + 1) - vertex_at(x, y - 1), vertex_at(x + 1, y) - vertex_at(x - 1, y)));
#endif
  gl_Position = projection * vertex;
}
