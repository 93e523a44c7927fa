// What the test programs' tests do, whatever their framework. They keep notes in $STATE_DIR.
#pragma once

#include <signal.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

extern char **environ;

inline std::string state(const std::string &name) {
  const char *dir = std::getenv("STATE_DIR");
  return std::string(dir ? dir : ".") + "/" + name;
}

// How many times this has been called with `name`, in any process.
inline long visit(const std::string &name) {
  std::ofstream file(state(name), std::ios::app | std::ios::ate);
  file << 'x';
  return file.tellp();
}

inline void note_environment() {
  std::ofstream file(state("environment"));
  for (char **variable = environ; *variable; ++variable) file << *variable << '\n';
  char dir[4096];
  if (getcwd(dir, sizeof dir)) file << "(dir)=" << dir << '\n';
}

inline void note_gpus(const std::string &name) {
  const char *visible = std::getenv("HIP_VISIBLE_DEVICES");
  std::ofstream(state(name)) << (visible ? visible : "all");
}

// True once the other test is running too.
inline bool meet(const std::string &own, const std::string &other) {
  note_gpus(own);
  for (int waited = 0; waited < 2000; ++waited, usleep(10000))
    if (access(state(other).c_str(), F_OK) == 0) return true;
  return false;
}

// The child ignores SIGTERM, holds the output open, and notes its id before this returns.
inline void start_stubborn_child(const std::string &name, bool own_session) {
  auto previous = signal(SIGTERM, SIG_IGN);
  pid_t child = fork();
  if (child == 0) {
    if (own_session) setsid();
    sleep(300);
    _exit(0);
  }
  signal(SIGTERM, previous);
  std::ofstream(state(name)) << child;
}

inline void hang() {
  start_stubborn_child("child", false);
  start_stubborn_child("runaway", true);
  std::puts("hanging");
  std::fflush(stdout);
  sleep(300);
}

inline void flood() {
  const std::string line(4000, 'x');
  for (int count = 0; count < 1000; ++count) std::puts(line.c_str());
}
