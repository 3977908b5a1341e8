#include "app/os/subprocess.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

std::vector<char*> arguments_of(Words& command) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  return arguments;
}

[[noreturn]] void refuse_to_start(const Words& command, int error) {
  throw Unavailable("cannot start " + command.front() + ": " + std::generic_category().message(error));
}

}  // namespace

Subprocess::Subprocess(Words command, Output output, Group group) {
  // A socket, unlike a pipe, can be written without a signal when its reader has died.
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  input_ = Descriptor(ends[0]);
  const Descriptor childs_end(ends[1]);

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  if (output == Output::kKept) posix_spawn_file_actions_adddup2(&streams, childs_end.number(), STDIN_FILENO);
  if (output != Output::kPassedOn) {
    posix_spawn_file_actions_adddup2(&streams, out_.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, err_.descriptor(), STDERR_FILENO);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (group == Group::kItsOwn) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      posix_spawnp(&id_, command.front().c_str(), &streams, &attributes, arguments_of(command).data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) refuse_to_start(command, error);
}

Subprocess::~Subprocess() {
  terminate();
  wait();
}

void Subprocess::terminate() const {
  if (!status_) kill(id_, SIGTERM);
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

bool Subprocess::is_running() {
  reap(WNOHANG);
  return !status_;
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
