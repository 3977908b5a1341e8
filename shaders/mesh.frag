// Color by height; a surface also gets a key light, a highlight, a rim and contour lines.
in vec3 position;
in vec3 normal;

uniform vec3 eye;

out vec4 color;

const vec3 kTrough = vec3(0.03, 0.03, 0.42);
const vec3 kMiddle = vec3(0.01, 0.50, 0.52);
const vec3 kCrest = vec3(1.00, 0.62, 0.16);
const vec3 kToLight = vec3(-0.42, 0.80, 0.43);
const float kContoursPerUnit = 16.0;

void main() {
  float height = clamp(2.0 * position.y, -1.0, 1.0);
  vec3 light = mix(kMiddle, height < 0.0 ? kTrough : kCrest, height < 0.0 ? -height : height * height);
#ifdef LIT
  vec3 to_eye = normalize(eye - position);
  vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
  float diffuse = max(dot(facing, kToLight), 0.0);
  float highlight = pow(max(dot(facing, normalize(to_eye + kToLight)), 0.0), 90.0);
  float grazing = 1.0 - abs(dot(facing, to_eye));
  float level = position.y * kContoursPerUnit;
  float contour = 1.0 - min(abs(fract(level) - 0.5) / max(fwidth(level), 1e-4), 1.0);
  light = light * (0.10 + 0.9 * diffuse * diffuse) * (1.0 + 0.55 * contour) + 0.45 * highlight +
          vec3(0.10, 0.20, 0.36) * grazing * grazing * grazing;
#endif
  color = vec4(sqrt(light), 1.0);
}
