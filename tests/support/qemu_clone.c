// QProcess starts a program by clone(CLONE_PIDFD), which Debian 12's qemu-user refuses. tests/run-arm64 links this
// stand-in, which does the same in two calls.
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

int clone(int (*start)(void*), void* stack, int flags, void* argument, ...) {
  va_list rest;
  va_start(rest, argument);
  int* descriptor = va_arg(rest, int*);
  va_end(rest);

  const pid_t child = fork();
  if (child == 0) _exit(start(argument));
  if (child > 0) *descriptor = (int)syscall(SYS_pidfd_open, child, 0);
  return child;
}
