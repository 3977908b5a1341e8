#include "app/gl/image_viewer.h"

#include "app/gl/headless_context.h"
#include "app/gl/upload_storage.h"
#include "tests/support/files.h"

namespace kernelscope {
namespace {

TEST(ImageViewer, AnImagePastTheLimitOfTexelsLooksAsOneWithinIt) {
  const auto context = open_headless_context(std::nullopt);
  const Picture picture = random_picture({37, 501}, false, true);
  const Image<Rgba8> image(Device::cpu(), picture.size, picture.pixels);
  Canvas canvas(std::make_unique<UploadStorage>(Device::cpu()));
  Canvas::Access access(canvas);
  canvas.original(image.read_only(), true);
  const ImageView<Grey8> grey = canvas.image<Grey8>(picture.size);
  for (int y = 0; y < grey.height; ++y)
    std::transform(image.read_only().row(y), image.read_only().row(y) + grey.width, grey.row(y),
                   [](Rgba8 pixel) { return grey_of(pixel); });
  access.publish();

  RenderTarget target({});
  const Viewport viewport = target.sized({64, 90});
  const auto drawn_by = [&](const ImageViewer& viewer, float zoom) {
    viewport.bind();
    glClear(GL_COLOR_BUFFER_BIT);
    viewer.draw(canvas, {.zoom = zoom}, viewport);
    return viewport.read().pixels;
  };
  for (const float zoom : {1.0F, 3.3F, 20.0F})
    EXPECT_EQ(drawn_by(ImageViewer(4096), zoom), drawn_by(ImageViewer(), zoom));
  EXPECT_THROW(drawn_by(ImageViewer(64), 1), Unavailable);
}

}  // namespace
}  // namespace kernelscope
