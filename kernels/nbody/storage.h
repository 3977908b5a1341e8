// The bodies' arrays on the device, and their way to and from the host's units and precision.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "kernels/nbody/direct_sum.h"
#include "kernels/nbody/leapfrog.h"
#include "kernels/nbody/units.h"
#include "kernels/runtime/buffer.h"

namespace kernelscope::nbody {

/// Memory for two Moments. The first starts with the bodies.
template <typename Real>
class Storage {
 public:
  Storage(Device device, std::span<const Body> bodies, const Units& units)
      : count_(bodies.size()), units_(units), memory_(device, 2 * kArraysInMoment * padded_count()) {
    memory_.fill_with_byte(0);
    upload(moment(0).bodies, bodies, &Body::position, &Body::mass, units_.mass);
    upload(moment(0).velocities, bodies, &Body::velocity, &Body::origin, 1);
  }

  Moment<Real> moment(std::size_t index) {
    Vec4<Real>* first = memory_.data() + (index * kArraysInMoment * padded_count());
    return {first, first + padded_count(), first + (2 * padded_count())};
  }

  [[nodiscard]] std::vector<Body> bodies_at(const Moment<Real>& moment) const {
    const std::vector<Vec4<Real>> places = download(moment.bodies);
    const std::vector<Vec4<Real>> velocities = download(moment.velocities);
    std::vector<Body> bodies(count_);
    for (std::size_t i = 0; i < count_; ++i) {
      bodies[i] = {places[i].w * units_.mass, widened(places[i]) * units_.length,
                   widened(velocities[i]) * units_.length, velocities[i].w};
    }
    return bodies;
  }

  [[nodiscard]] std::vector<Vec3d> accelerations_at(const Moment<Real>& moment) const {
    std::vector<Vec3d> accelerations;
    for (const Vec4<Real> acceleration : download(moment.accelerations))
      accelerations.push_back(widened(acceleration) * units_.acceleration());
    return accelerations;
  }

 private:
  static constexpr std::size_t kArraysInMoment = 3;

  static Vec3d widened(Vec4<Real> vector) { return vector.xyz().template as<double>(); }

  [[nodiscard]] std::size_t padded_count() const { return round_up<std::size_t>(count_, kPadding); }

  void upload(Vec4<Real>* to, std::span<const Body> bodies, Vec3d Body::* xyz, double Body::* w, double w_unit) {
    std::vector<Vec4<Real>> staged(count_);
    std::ranges::transform(bodies, staged.begin(), [&](const Body& body) {
      return with_w((body.*xyz / units_.length).template as<Real>(), static_cast<Real>(body.*w / w_unit));
    });
    copy_bytes(memory_.device(), to, staged.data(), count_ * sizeof(Vec4<Real>));
  }

  [[nodiscard]] std::vector<Vec4<Real>> download(const Vec4<Real>* from) const {
    std::vector<Vec4<Real>> values(count_);
    copy_bytes(memory_.device(), values.data(), from, count_ * sizeof(Vec4<Real>));
    return values;
  }

  std::size_t count_;
  Units units_;
  Buffer<Vec4<Real>> memory_;
};

}  // namespace kernelscope::nbody
