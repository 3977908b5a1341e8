#include "app/ui/gui.h"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include "app/ui/theme.h"

namespace kernelscope {

Gui::Gui(GLFWwindow* window, float scale, float density)
    : window_(window), scale_(scale), context_(ImGui::CreateContext()) {
  ImGui::GetIO().IniFilename = nullptr;
  apply_theme(scale, density);
  if (window_ != nullptr) ImGui_ImplGlfw_InitForOpenGL(window_, /*install_callbacks=*/true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  if (window_ != nullptr) ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext(context_);
}

void Gui::begin(Size framebuffer) {
  ImGui_ImplOpenGL3_NewFrame();
  if (window_ != nullptr) {
    ImGui_ImplGlfw_NewFrame();
  } else {
    ImGui::GetIO().DisplaySize = {static_cast<float>(framebuffer.width), static_cast<float>(framebuffer.height)};
  }
  ImGui::NewFrame();
}

void Gui::render(const Viewport& whole) {
  ImGui::Render();
  whole.bind();
  KS_GL(ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()));
}

}  // namespace kernelscope
