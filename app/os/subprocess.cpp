#include "app/os/subprocess.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <thread>

#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

std::vector<char*> arguments_of(Words& command) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  return arguments;
}

Words environment_with(Words variables) {
  const Words changed = variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::string_view(*entry).find('=') + 1);
    if (std::ranges::none_of(changed, [&](const std::string& each) { return each.starts_with(name); }))
      variables.emplace_back(*entry);
  }
  return variables;
}

[[noreturn]] void refuse_to_start(const Words& command, int error) {
  throw Unavailable("cannot start " + command.front() + ": " + std::generic_category().message(error));
}

}  // namespace

Subprocess::Subprocess(Words command, Output output, Group group, Words variables) : group_(group) {
  // A socket, unlike a pipe, can be written without a signal when its reader has died.
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  input_ = Descriptor(ends[0]);
  Descriptor childs_end(ends[1]);
  // A file that is opened anew has a position of its own.
  if (std::error_code ignored;
      output == Output::kKeptWithInputFile && std::filesystem::is_regular_file("/proc/self/fd/0", ignored))
    childs_end = Descriptor(open("/proc/self/fd/0", O_RDONLY | O_CLOEXEC));

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  if (output == Output::kKept || output == Output::kKeptWithInputFile)
    posix_spawn_file_actions_adddup2(&streams, childs_end.number(), STDIN_FILENO);
  if (output != Output::kPassedOn) {
    posix_spawn_file_actions_adddup2(&streams, out_.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, err_.descriptor(), STDERR_FILENO);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (group == Group::kItsOwn) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  Words environment = environment_with(std::move(variables));
  const auto spawn = [&] {
    return posix_spawnp(&id_, command.front().c_str(), &streams, &attributes, arguments_of(command).data(),
                        arguments_of(environment).data());
  };
  int error = spawn();
  // A program that we have just written is busy while another thread's child, on its way to exec, still has it open.
  for (int tries = 0; error == ETXTBSY && tries < 100; ++tries, error = spawn())
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  posix_spawn_file_actions_destroy(&streams);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) refuse_to_start(command, error);
}

Subprocess::~Subprocess() {
  terminate();
  wait();
}

void Subprocess::terminate() const {
  if (!status_) ::kill(id_, SIGTERM);
}

void Subprocess::kill() const {
  if (group_ == Group::kItsOwn) killpg(id_, SIGKILL);
  if (!status_) ::kill(id_, SIGKILL);
}

std::size_t Subprocess::resident_bytes() const {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/" + std::to_string(id_) + "/statm") >> mapped_pages >> resident_pages;
  return resident_pages * getpagesize();
}

bool Subprocess::feed(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(sent));
  }
  return true;
}

void Subprocess::reap(int options) {
  int status = 0;
  if (status_ || waitpid(id_, &status, options) != id_) return;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int Subprocess::wait() {
  input_ = {};
  reap(0);
  return status_.value_or(-1);
}

bool Subprocess::ends_within(double seconds) {
  input_ = {};
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  while (is_running() && std::chrono::steady_clock::now() < end)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return status_.has_value();
}

bool Subprocess::is_running() {
  reap(WNOHANG);
  return !status_;
}

std::string_view environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string own_program() {
  // Asked once, because the link goes stale when a build replaces the file.
  static const std::string path = std::filesystem::read_symlink("/proc/self/exe");
  return path;
}

void become(Words command) {
  execv(command.front().c_str(), arguments_of(command).data());
  refuse_to_start(command, errno);
}

}  // namespace kernelscope
