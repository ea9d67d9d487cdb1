/*
 * Preloaded into a node, to stand for its disk and its wall clock.
 *
 * Before any change to a file under MACHINE_DATA, it notes in MACHINE_JOURNAL how to undo it, and a
 * sync drops those notes. Syncing a directory notes its entries. From these, Journal.java plays a
 * power cut. The harness sets faults in the file MACHINE_CONTROL, which both sides map.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* The C library's own function of that name. */
#define REAL(name)                            \
  ({                                          \
    static __typeof__(name) *real;            \
    if (!real) real = dlsym(RTLD_NEXT, #name); \
    real;                                     \
  })

/* On 64-bit Linux, both names of a function are the same call. */
#define ALSO(alias_name, name) __asm__(".globl " #alias_name "\n.set " #alias_name ", " #name)

struct control {
  int64_t clock_offset_seconds;
  int64_t free_bytes; /* negative for no limit */
  int64_t syncs_fail;
};

static struct control healthy = {0, -1, 0};
static volatile struct control *control = &healthy;
static const char *data, *journal;

/* Held from a note to its change, so that a sync never drops the one without the other. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void require(int done, const char *what) {
  if (!done) {
    perror(what);
    abort();
  }
}

__attribute__((constructor)) static void start(void) {
  int fd = REAL(open)(getenv("MACHINE_CONTROL"), O_RDONLY);
  void *mapped = REAL(mmap)(NULL, sizeof healthy, PROT_READ, MAP_SHARED, fd, 0);
  require(mapped != MAP_FAILED, "machine: control file");
  close(fd);
  control = mapped;
  journal = strdup(getenv("MACHINE_JOURNAL"));
  data = strdup(getenv("MACHINE_DATA"));
}

static void path_of(char *path, int fd) { snprintf(path, PATH_MAX, "/proc/self/fd/%d", fd); }

static void note_of(char *path, ino_t inode, const char *kind) {
  snprintf(path, PATH_MAX, "%s/%lu.%s", journal, (unsigned long)inode, kind);
}

static void drop_note(ino_t inode, const char *kind) {
  char note[PATH_MAX];
  note_of(note, inode, kind);
  unlink(note);
}

/* Whether fd is a file or directory on the disk. It also fills in its status. */
static int on_disk(int fd, struct stat *status) {
  char link[PATH_MAX], target[PATH_MAX + 1];
  if (!data || fstat(fd, status) || !(S_ISREG(status->st_mode) || S_ISDIR(status->st_mode))) return 0;
  path_of(link, fd);
  ssize_t length = readlink(link, target, PATH_MAX - 1);
  if (length < 0) return 0;
  strcpy(target + length, "/");
  return strncmp(target, data, strlen(data)) == 0;
}

/* Notes a file's size, and what it holds where it is about to change. Under the lock. */
static void note_change(int fd, off_t offset, off_t length, int mapped) {
  char path[PATH_MAX];
  struct stat status;
  require(fstat(fd, &status) == 0, "machine: fstat");
  off_t old = status.st_size - offset < length ? status.st_size - offset : length;
  int64_t header[] = {status.st_size, mapped ? -1 : offset, old > 0 ? old : 0};
  char *bytes = malloc(header[2] + 1);
  if (header[2] > 0) {
    path_of(path, fd);
    int readable = REAL(open)(path, O_RDONLY);
    require(pread(readable, bytes, header[2], offset) == header[2], "machine: reading old bytes");
    close(readable);
  }
  note_of(path, status.st_ino, "undo");
  int undo = REAL(open)(path, O_WRONLY | O_CREAT | O_APPEND, 0644);
  struct iovec parts[] = {{header, sizeof header}, {bytes, header[2]}};
  require(writev(undo, parts, 2) == (ssize_t)sizeof header + header[2], "machine: noting a write");
  close(undo);
  free(bytes);
}

/* Notes a directory's entries, and links its files so that they can come back. Under the lock. */
static void note_names(int fd, ino_t inode) {
  char path[PATH_MAX], next[PATH_MAX];
  path_of(path, fd);
  DIR *entries = opendir(path);
  note_of(next, inode, "next");
  FILE *names = fopen(next, "w");
  require(entries && names, "machine: noting a directory");
  for (struct dirent *entry; (entry = readdir(entries));) {
    struct stat status;
    if (entry->d_name[0] == '.' || fstatat(fd, entry->d_name, &status, 0)) continue;
    note_of(path, status.st_ino, "file");
    if (S_ISDIR(status.st_mode) || !linkat(fd, entry->d_name, AT_FDCWD, path, 0) || errno == EEXIST) {
      char kind = S_ISDIR(status.st_mode) ? 'd' : 'f';
      fprintf(names, "%c %lu %s\n", kind, (unsigned long)status.st_ino, entry->d_name);
    }
  }
  closedir(entries);
  fclose(names);
  note_of(path, inode, "names");
  require(rename(next, path) == 0, "machine: noting a directory");
}

static int fail(int error) {
  errno = error;
  return -1;
}

/* Writes at an offset, or with -1 at the file's position. */
static ssize_t write_noted(int fd, const void *bytes, size_t length, off_t offset, off_t size) {
  off_t at = offset >= 0 ? offset : fcntl(fd, F_GETFL) & O_APPEND ? size : lseek(fd, 0, SEEK_CUR);
  if (control->free_bytes == 0 && at + (off_t)length > size) return fail(ENOSPC);
  pthread_mutex_lock(&lock);
  note_change(fd, at, length, 0);
  ssize_t written =
      offset >= 0 ? REAL(pwrite)(fd, bytes, length, offset) : REAL(write)(fd, bytes, length);
  pthread_mutex_unlock(&lock);
  return written;
}

ssize_t write(int fd, const void *bytes, size_t length) {
  struct stat status;
  return on_disk(fd, &status) ? write_noted(fd, bytes, length, -1, status.st_size)
                              : REAL(write)(fd, bytes, length);
}

ssize_t pwrite(int fd, const void *bytes, size_t length, off_t offset) {
  struct stat status;
  return on_disk(fd, &status) ? write_noted(fd, bytes, length, offset, status.st_size)
                              : REAL(pwrite)(fd, bytes, length, offset);
}
ALSO(pwrite64, pwrite);

int ftruncate(int fd, off_t size) {
  struct stat status;
  if (!on_disk(fd, &status)) return REAL(ftruncate)(fd, size);
  pthread_mutex_lock(&lock);
  note_change(fd, size, status.st_size, 0);
  int result = REAL(ftruncate)(fd, size);
  pthread_mutex_unlock(&lock);
  return result;
}
ALSO(ftruncate64, ftruncate);

/* Truncates in a step of its own, which is noted. */
int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int fd = REAL(open)(path, flags & ~O_TRUNC, va_arg(rest, mode_t));
  va_end(rest);
  struct stat status;
  if (fd >= 0 && (flags & O_TRUNC) && !fstat(fd, &status) && status.st_size > 0) {
    require(ftruncate(fd, 0) == 0, "machine: truncating");
  }
  return fd;
}
ALSO(open64, open);

/* Stores through a mapping are not seen, so a power cut keeps or loses them all. */
void *mmap(void *address, size_t length, int protection, int flags, int fd, off_t offset) {
  struct stat status;
  if ((flags & MAP_SHARED) && (protection & PROT_WRITE) && on_disk(fd, &status)) {
    pthread_mutex_lock(&lock);
    note_change(fd, 0, status.st_size, 1);
    pthread_mutex_unlock(&lock);
  }
  return (void *)syscall(SYS_mmap, address, length, protection, flags, fd, offset);
}
ALSO(mmap64, mmap);

/* A new directory may have a deleted one's inode, but not its entries. */
int mkdir(const char *path, mode_t mode) {
  struct stat status;
  int result = REAL(mkdir)(path, mode);
  if (result == 0 && data && stat(path, &status) == 0) drop_note(status.st_ino, "names");
  return result;
}

static int sync_noted(int fd, int (*real_sync)(int)) {
  struct stat status;
  if (!on_disk(fd, &status)) return real_sync(fd);
  if (control->syncs_fail) return fail(EIO);
  pthread_mutex_lock(&lock);
  int result = real_sync(fd);
  if (result == 0 && S_ISDIR(status.st_mode)) {
    note_names(fd, status.st_ino);
  } else if (result == 0) {
    drop_note(status.st_ino, "undo");
  }
  pthread_mutex_unlock(&lock);
  return result;
}

int fsync(int fd) { return sync_noted(fd, REAL(fsync)); }

int fdatasync(int fd) { return sync_noted(fd, REAL(fdatasync)); }

int statvfs(const char *path, struct statvfs *space) {
  int result = REAL(statvfs)(path, space);
  int64_t free_bytes = control->free_bytes;
  if (result == 0 && free_bytes >= 0) space->f_bavail = space->f_bfree = free_bytes / space->f_frsize;
  return result;
}
ALSO(statvfs64, statvfs);

int clock_gettime(clockid_t clock, struct timespec *now) {
  int result = REAL(clock_gettime)(clock, now);
  if (clock == CLOCK_REALTIME) now->tv_sec += control->clock_offset_seconds;
  return result;
}

int gettimeofday(struct timeval *now, void *zone) {
  int result = REAL(gettimeofday)(now, zone);
  now->tv_sec += control->clock_offset_seconds;
  return result;
}

/* A deadline that was taken from the shifted clock, as the kernel's own clock has it. */
int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                           const struct timespec *deadline) {
  struct timespec unshifted = *deadline;
  /* Deadlines by the monotonic clock count from the boot, and so lie decades before any date. */
  if (deadline->tv_sec > 1000000000) unshifted.tv_sec -= control->clock_offset_seconds;
  return REAL(pthread_cond_timedwait)(condition, mutex, &unshifted);
}
