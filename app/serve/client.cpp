#include "app/serve/client.h"

#include <fmt/core.h>

namespace kernelscope::serve {
namespace {

constexpr int kMaxKeyCode = 348;  // in GLFW's codes
constexpr int kAllModifiers = 0xF;
constexpr int kMaxScreenSide = 8192;
constexpr double kMaxCoordinate = 1e6;

double number_in(const Json& message, const char* key, double least, double most) {
  const auto value = message.at(key).get<double>();
  if (value < least || value > most) throw InputError(fmt::format("{} is out of range", key));
  return value;
}

int integer_in(const Json& message, const char* key, int least, int most) {
  return static_cast<int>(number_in(message, key, least, most));
}

InputEvent with_coordinates(InputEvent::Kind kind, const Json& message) {
  const auto coordinate = [&](const char* key) {
    return static_cast<float>(number_in(message, key, -kMaxCoordinate, kMaxCoordinate));
  };
  return {.kind = kind, .x = coordinate("x"), .y = coordinate("y")};
}

}  // namespace

void Client::take(const Json& message, std::vector<InputEvent>& events) {
  using enum InputEvent::Kind;
  const auto type = message.at("type").get<std::string>();
  if (type == "screen") {
    screen_ = {{integer_in(message, "width", 1, kMaxScreenSide), integer_in(message, "height", 1, kMaxScreenSide)},
               static_cast<float>(number_in(message, "scale", 0.5, 8))};
  } else if (type == "move" || type == "scroll") {
    events.push_back(with_coordinates(type == "move" ? kMove : kScroll, message));
  } else if (type == "leave") {
    events.push_back({kLeave});
  } else if (type == "button") {
    const int button = integer_in(message, "button", 0, 2);
    const bool is_down = message.at("down").get<bool>();
    if (is_down) held_buttons_.insert(button);
    if (is_down || held_buttons_.erase(button) > 0) events.push_back({is_down ? kButtonDown : kButtonUp, button});
  } else if (type == "modifiers") {
    events.push_back({kModifiers, integer_in(message, "bits", 0, kAllModifiers)});
  } else if (type == "key") {
    take_key(message, events);
  } else if (type == "character") {
    events.push_back({kCharacter, integer_in(message, "code", ' ', 0x10FFFF)});
  } else if (type == "clipboard") {
    events.push_back({.kind = kClipboard, .text = message.at("text").get<std::string>()});
  } else if (type == "file") {
    begin_upload(message, events);
  } else {
    throw InputError("there is no such message");
  }
}

void Client::take_key(const Json& message, std::vector<InputEvent>& events) {
  const int key = integer_in(message, "key", 0, kMaxKeyCode);
  if (!message.at("down").get<bool>()) {
    if (held_keys_.erase(key) > 0) events.push_back({InputEvent::Kind::kKeyUp, key});
    return;
  }
  const bool is_repeat = !held_keys_.insert(key).second;
  events.push_back(
      {InputEvent::Kind::kKeyDown, key, {key, integer_in(message, "modifiers", 0, kAllModifiers), is_repeat}});
}

void Client::begin_upload(const Json& message, std::vector<InputEvent>& events) {
  if (upload_) throw InputError("the file before is not complete");
  const auto bytes = static_cast<std::size_t>(number_in(message, "bytes", 0, 1e18));
  uploads_->reserve(bytes);
  if (message.at("first").get<bool>() || folder_.empty()) folder_ = uploads_->make_subfolder();
  opens_upload_ = message.at("open").get<bool>();
  upload_ = std::make_unique<Upload>(folder_, message.at("name").get<std::string>(), bytes);
  take_bytes("", events);  // an empty file is complete already
}

void Client::take_bytes(std::string_view bytes, std::vector<InputEvent>& events) {
  if (!upload_) throw InputError("no file was announced");
  upload_->add(bytes);
  if (!upload_->is_complete()) return;
  if (opens_upload_) events.push_back({.kind = InputEvent::Kind::kDrop, .path = upload_->path()});
  upload_.reset();
}

void Client::leave(std::vector<InputEvent>& events) const {
  using enum InputEvent::Kind;
  for (const int button : held_buttons_) events.push_back({kButtonUp, button});
  for (const int key : held_keys_) events.push_back({kKeyUp, key});
  events.push_back({kModifiers, 0});
  events.push_back({kLeave});
}

}  // namespace kernelscope::serve
