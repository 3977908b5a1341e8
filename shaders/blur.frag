// Four bilinear taps: a 4x4 mean on the way down the bloom pyramid, a tent on the way up.
in vec2 uv;

uniform sampler2D source;
uniform vec2 reach;

out vec4 color;

const float kLargestHalf = 60000.0;  // a pile of points can overflow to infinity, which would spread

void main() {
  vec2 across = vec2(reach.x, -reach.y);
  vec4 sum = texture(source, uv + reach) + texture(source, uv - reach) + texture(source, uv + across) +
             texture(source, uv - across);
  color = 0.25 * min(sum, kLargestHalf);
}
