// Adds the bloom to the points and maps the sum to the screen, so that dense cores turn white without clipping.
in vec2 uv;

uniform sampler2D points;
uniform sampler2D bloom;
uniform float bloom_gain;
uniform vec2 corner;

out vec4 color;

const vec3 kSpace = vec3(0.0002, 0.0003, 0.0011);

void main() {
  vec3 sharp = min(texelFetch(points, ivec2(gl_FragCoord.xy - corner), 0).rgb, 1000.0);
  vec3 light = kSpace + sharp + bloom_gain * texture(bloom, uv).rgb;
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) / 255.0;  // hides the bands of a dark gradient
  color = vec4(sqrt(light / (1.0 + light)) + dither, 1.0);
}
