#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

namespace kernelscope {
namespace {

std::string contents_of(std::FILE* file) {
  std::string text(static_cast<std::size_t>(lseek(fileno(file), 0, SEEK_END)), '\0');
  text.resize(static_cast<std::size_t>(pread(fileno(file), text.data(), text.size(), 0)));
  return text;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }
  return true;
}

Process::Process(const Words& command, const std::filesystem::path& folder) {
  Words words = Words{"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-C", folder.string()} + command;
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&streams, fileno(out_.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, fileno(err_.get()), STDERR_FILENO);
  const int error = posix_spawnp(&id_, "env", &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + command.front());
}

Process::~Process() {
  if (is_running()) signal(SIGTERM);
  wait();
}

void Process::reap(int options) {
  int status = 0;
  if (status_ || waitpid(id_, &status, options) != id_) return;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int Process::wait() {
  reap(0);
  return status_.value_or(-1);
}

bool Process::is_running() {
  reap(WNOHANG);
  return !status_;
}

void Process::signal(int number) const { kill(id_, number); }

std::string Process::out() const { return contents_of(out_.get()); }

std::string Process::err() const { return contents_of(err_.get()); }

Ended run_to_end(const Words& command, const std::filesystem::path& folder) {
  Process process(command, folder);
  const int status = process.wait();
  return {status, process.out(), process.err()};
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace kernelscope
