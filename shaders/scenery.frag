// A MODEL under studio lights, or TERRAIN or CAVES, colored by height and slope and fading into the sky.
// With SKY it draws only that sky, over the whole view.
uniform vec3 eye;
uniform vec3 right;
uniform vec3 up;
uniform vec3 forward;
uniform float visibility;
uniform float sea_level;

out vec4 color;

const vec3 kToSun = vec3(-0.86, 0.42, -0.29);

vec3 sky(vec3 direction) {
#ifdef CAVES
  return vec3(0.012, 0.075, 0.11);
#else
  float sunward = max(dot(direction, kToSun), 0.0);
  vec3 haze = mix(vec3(0.50, 0.62, 0.78), vec3(1.0, 0.80, 0.56), sunward * sunward * sunward);
  return mix(haze, vec3(0.09, 0.24, 0.60), clamp(2.6 * direction.y, 0.0, 1.0));
#endif
}

#ifdef SKY
in vec2 uv;

void main() {
  vec3 direction = normalize(forward + right * (2.0 * uv.x - 1.0) + up * (2.0 * uv.y - 1.0));
  color = vec4(sqrt(sky(direction)), 1.0);
}
#else
in vec3 position;
in vec3 normal;

float highlight(vec3 facing, vec3 to_eye, vec3 to_light) {
  float share = max(dot(facing, normalize(to_eye + to_light)), 0.0);
  for (int squaring = 0; squaring < 5; ++squaring) share *= share;
  return share;
}

vec3 model(vec3 facing, vec3 to_eye) {
  vec3 albedo = gl_FrontFacing ? vec3(0.86, 0.66, 0.44) : vec3(0.05, 0.36, 0.40);
  if (!gl_FrontFacing) facing = -facing;
  vec3 to_key = normalize(0.75 * up - 0.55 * right + 0.6 * to_eye);
  float grazing = 1.0 - abs(dot(facing, to_eye));
  return albedo * (0.85 * max(dot(facing, to_key), 0.0) + vec3(0.06, 0.08, 0.13) * (1.0 + facing.y)) +
         0.18 * highlight(facing, to_eye, to_key) + vec3(0.10, 0.22, 0.42) * grazing * grazing * grazing;
}

vec3 terrain(vec3 facing, vec3 to_eye) {
  float height = position.y - sea_level;
  vec3 plants = mix(vec3(0.20, 0.30, 0.05), vec3(0.04, 0.13, 0.04), smoothstep(0.01, 0.07, height));
  vec3 rock = mix(vec3(0.23, 0.16, 0.11), vec3(0.27, 0.25, 0.25), smoothstep(0.03, 0.14, height));
  vec3 albedo = mix(rock, plants, smoothstep(0.55, 0.75, facing.y - 1.6 * height));
  albedo = mix(albedo, vec3(0.92, 0.94, 0.98), smoothstep(0.205, 0.218, height + 0.13 * facing.y));
  albedo = mix(vec3(0.60, 0.50, 0.30), albedo, smoothstep(0.003, 0.007, height));
  vec3 land = albedo * (vec3(1.75, 1.45, 1.1) * max(dot(facing, kToSun), 0.0) + vec3(0.13, 0.19, 0.31) * (1.0 + facing.y));
  float grazing = 1.0 - abs(to_eye.y);
  vec3 water = mix(vec3(0.006, 0.07, 0.13), sky(-to_eye * vec3(1.0, -1.0, 1.0)), 0.75 * grazing * grazing * grazing);
  return mix(water, land, smoothstep(0.0004, 0.0014, height));
}

vec3 caves(vec3 facing, vec3 to_eye, float range) {
  float strata = abs(fract(26.0 * position.y - 26.0 * sea_level) - 0.5);
  vec3 albedo = mix(vec3(0.52, 0.24, 0.11), vec3(0.72, 0.52, 0.33), smoothstep(0.1, 0.4, strata));
  albedo = mix(albedo, vec3(0.10, 0.30, 0.16), smoothstep(0.7, 0.9, facing.y));
  vec3 to_lamp = normalize(to_eye * range + 0.04 * up - 0.05 * right);
  float lamp = 1.5 / (1.0 + 22.0 * range * range);
  return albedo * (vec3(1.0, 0.82, 0.6) * lamp * max(dot(facing, to_lamp), 0.0) + vec3(0.0, 0.05, 0.08) * (1.0 + facing.y)) +
         0.06 * lamp * highlight(facing, to_eye, to_lamp);
}

void main() {
  float range = distance(eye, position);
  vec3 to_eye = (eye - position) / range;
  vec3 facing = normalize(normal);
#ifdef MODEL
  vec3 light = model(facing, to_eye);
#else
  float far = min(length(eye.xz - position.xz) / visibility, 1.0);
#ifdef TERRAIN
  vec3 light = mix(terrain(facing, to_eye), sky(-to_eye), far * far * mix(0.5, 1.0, far * far));
#else
  vec3 light = mix(caves(facing, to_eye, range), sky(-to_eye), far * (2.0 - far));
#endif
#endif
  color = vec4(sqrt(light), 1.0);
}
#endif
