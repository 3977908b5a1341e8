// Calls the box filter and the n-body step from another project, with no GL.
#include <kernelscope/kernels.h>

#include <cstdio>

using namespace kernelscope;

int main() {
  const Device device = Device::fastest();

  const std::vector<Rgba8> pixels{{0, 0, 0, 255}, {90, 0, 0, 255}, {30, 0, 0, 255}};
  const Image<Rgba8> sharp(device, {3, 1}, pixels);
  Image<Rgba8> blurred(device, sharp.size());
  Buffer<ChannelSums> scratch;
  box_blur({device, Kernel::kTuned, sharp.read_only(), blurred.view()}, /*radius=*/1, scratch);
  for (const Rgba8 pixel : blurred.download()) std::printf("red %d\n", pixel.r);

  // A speck in a circular orbit of radius 1, for half a turn.
  const std::vector<nbody::Body> bodies{{.mass = 1}, {.mass = 0, .position = {1, 0, 0}, .velocity = {0, 1, 0}}};
  const auto simulation = nbody::Simulation::make(device, nbody::Precision::kFp64, bodies);
  simulation->configure(Kernel::kTuned, {.dt = 0.001, .softening = 0});
  simulation->advance(3142);
  std::printf("x %.3f, on %s\n", simulation->bodies()[1].position.x, device.name().c_str());
}
