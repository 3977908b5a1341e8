#include "app/paint/ode_picture.h"

#include "app/paint/paint.h"

namespace kernelscope::ode {
namespace {

constexpr int kMaxWatched = 1024;
constexpr int kMaxDrawn = 1 << 18;

/// The index of sample number `pick`, out of `picks` samples spread evenly over `count` items, including both ends.
KS_HOST_DEVICE int spread(int pick, int picks, int count) {
  return picks == 1 ? 0 : static_cast<int>(std::int64_t{pick} * (count - 1) / (picks - 1));
}

KS_HOST_DEVICE float fraction_of(int index, int count) {
  return count == 1 ? 0.5F : static_cast<float>(index) / static_cast<float>(count - 1);
}

KS_HOST_DEVICE chart::Point in_diagram(chart::Rect diagram, float fraction, float height) {
  return diagram.at(fraction, 0.5F - (0.48F * height));
}

struct Space {
  States states;
  std::array<Axis, 3> axes;

  [[nodiscard]] KS_HOST_DEVICE Vec3f place_of(int model) const {
    const auto along = [&](const Axis& axis) {
      if (axis.component == Axis::kSweep) return 1 - (2 * fraction_of(model, states.count));
      return static_cast<float>((2 * (states.at(axis.component, model) - axis.low) / (axis.high - axis.low)) - 1);
    };
    return {along(axes[0]), along(axes[1]), along(axes[2])};
  }
};

struct Record {
  Space space;
  int watched;
  Vec3f* places;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    places[index] = space.place_of(spread(static_cast<int>(index), watched, space.states.count));
  }
};

struct Paths {
  const Vec3f* places;
  int watched;
  int stops_done;

  [[nodiscard]] KS_HOST_DEVICE Vec3f at(int stop, int path) const { return places[(stop * watched) + path]; }
};

/// Each thread draws one segment of one trail. A segment's light depends on its length and fades with its age.
struct DrawTrail {
  Paths paths;
  int trails;
  float weight;
  Projection projection;
  chart::Light light;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    constexpr float kMaxDots = 96;
    const auto [stop, trail] = position_of(index, paths.stops_done);
    const int path = spread(trail, trails, paths.watched);
    const chart::Point from = projection.project(paths.at(stop, path));
    const chart::Point to = projection.project(paths.at(stop + 1, path));
    const float length = std::sqrt(((to.x - from.x) * (to.x - from.x)) + ((to.y - from.y) * (to.y - from.y)));
    if (!std::isfinite(length)) return;
    const int dots = 1 + static_cast<int>(std::min(length, float{kMaxDots}));
    const float freshness = fraction_of(stop, paths.stops_done);
    const float each = weight * (0.35F + (0.65F * freshness)) * std::min(length / static_cast<float>(dots), 1.0F);
    for (int dot = 0; dot < dots; ++dot) {
      const float fraction = static_cast<float>(dot) / static_cast<float>(dots);
      const chart::Point point{from.x + (fraction * (to.x - from.x)), from.y + (fraction * (to.y - from.y))};
      if (projection.rect.holds(point)) light.add(point, each, fraction_of(path, paths.watched));
    }
  }
};

struct DrawModel {
  Space space;
  int drawn;
  float weight;
  Projection projection;
  chart::Light light;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int model = spread(static_cast<int>(index), drawn, space.states.count);
    const chart::Point point = projection.project(space.place_of(model));
    if (projection.rect.holds(point))
      light.add(point, drawn < kMaxWatched ? 4 : 1, weight, fraction_of(model, space.states.count));
  }
};

/// Each thread marks one path's turning points in the later half of the time so far. If the path has none, the thread
/// marks its current value.
struct DrawTurns {
  Paths paths;
  chart::Rect diagram;
  chart::Light light;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int path = static_cast<int>(index);
    const float fraction = fraction_of(path, paths.watched);
    const int side = 1 + static_cast<int>(std::min(diagram.width / static_cast<float>(2 * paths.watched), 3.0F));
    const auto mark = [&](float height) {
      if (std::abs(height) <= 1) light.add(in_diagram(diagram, fraction, height), side, 0.9F, fraction);
    };
    float before = paths.at(paths.stops_done / 2, path).x;
    float here = before;
    bool has_turned = false;
    for (int stop = (paths.stops_done / 2) + 1; stop <= paths.stops_done; ++stop) {
      const float after = paths.at(stop, path).x;
      if (after == here) continue;  // an adaptive step may span several stops
      // The turning point is estimated as the vertex of the parabola through the three samples.
      if ((here - before) * (after - here) < 0) {
        mark(here - ((after - before) * (after - before) / (8 * (before - (2 * here) + after))));
        has_turned = true;
      }
      before = here;
      here = after;
    }
    if (!has_turned) mark(here);
  }
};

}  // namespace

Trails::Trails(Device device, const Ensemble& ensemble)
    : axes_(describe(ensemble.problem().model, ensemble.problem().sweep.high).axes),
      watched_(std::min(ensemble.problem().count, kMaxWatched)),
      places_(device, static_cast<std::size_t>(watched_) * (ensemble.stops() + 1)) {}

void Trails::record(const Ensemble& ensemble) {
  Vec3f* places = places_.data() + (static_cast<std::size_t>(ensemble.stops_done()) * watched_);
  for_each(places_.device(), "ode record", watched_, Record{{ensemble.states(), axes_}, watched_, places});
}

void Trails::paint(const Ensemble& ensemble, int trails, const std::optional<Projection>& projection,
                   std::optional<chart::Rect> diagram, ImageView<Rgba8> image) {
  const Device device = places_.device();
  const chart::Light light = chart::cleared_light(device, image.size(), light_);
  const Paths paths{places_.data(), watched_, ensemble.stops_done()};
  if (projection) {
    // The more there are, the fainter each is drawn. A larger picture spreads them out, so there each is brighter.
    const auto weight_among = [&](int count, float pixels) {
      return std::clamp(pixels * projection->rect.height / static_cast<float>(count), 0.03F, 2.0F);
    };
    trails = std::min(trails, watched_);
    const int drawn = std::min(ensemble.problem().count, kMaxDrawn);
    for_each(device, "ode trails", static_cast<std::size_t>(trails) * paths.stops_done,
             DrawTrail{paths, trails, weight_among(trails, 0.08F), *projection, light});
    for_each(device, "ode models", drawn,
             DrawModel{{ensemble.states(), axes_}, drawn, weight_among(drawn, 30), *projection, light});
  }
  if (diagram) for_each(device, "ode turns", watched_, DrawTurns{paths, *diagram, light});
  chart::paint(device, "ode light", image, chart::LightOnPlot{light, diagram.value_or(chart::Rect{0, 0, 0, 0})});
}

}  // namespace kernelscope::ode
