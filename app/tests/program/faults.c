/* Preloaded into the program by faults.rs, to make the system fail or stall at an exact point. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((int (*)())dlsym(RTLD_NEXT, name))

/* Whether the variable `name` is set to the last part of `path`. */
static int names(const char *name, const char *path) {
    const char *wanted = getenv(name);
    const char *slash = strrchr(path, '/');
    return wanted && strcmp(wanted, slash ? slash + 1 : path) == 0;
}

/* Sets errno to the number in the variable `name`, if there is one. */
static int fails(const char *name) {
    const char *code = getenv(name);
    if (code) errno = atoi(code);
    return code != NULL;
}

int fsync(int file) { return fails("FSYNC_ERRNO") ? -1 : REAL("fsync")(file); }

int flock(int file, int how) { return fails("FLOCK_ERRNO") ? -1 : REAL("flock")(file, how); }

int rename(const char *from, const char *to) {
    if (names("KILL_BEFORE", to)) raise(SIGKILL);
    if (names("STOP_BEFORE", to)) raise(SIGSTOP);
    return REAL("rename")(from, to);
}

/* When the file REPLACE_AT is first opened, next.png takes the place of art.png. */
int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    if (names("REPLACE_AT", path)) REAL("rename")("next.png", "art.png");
    return REAL("open64")(path, flags, mode);
}
