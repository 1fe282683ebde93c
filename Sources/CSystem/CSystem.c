#define _GNU_SOURCE
#include "CSystem.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/timerfd.h>
#include <unistd.h>

int coffer_rename_exclusively(int from_folder, const char *from, int to_folder, const char *to) {
    if (renameat2(from_folder, from, to_folder, to, RENAME_NOREPLACE) == 0) return 0;
    if (errno != EINVAL && errno != ENOSYS) return -1;
    // NFS and some FUSE file systems lack the flag. A hard link gives the same guarantee.
    if (linkat(from_folder, from, to_folder, to, 0) == 0) return unlinkat(from_folder, from, 0);
    if (errno != EPERM && errno != ENOSYS && errno != EOPNOTSUPP) return -1;
    // With neither, looking first is the best that can be done.
    struct stat status;
    if (fstatat(to_folder, to, &status, AT_SYMLINK_NOFOLLOW) == 0) {
        errno = EEXIST;
        return -1;
    }
    return renameat(from_folder, from, to_folder, to);
}

int coffer_start_writeback(int descriptor, off_t offset, off_t length) {
    return sync_file_range(descriptor, offset, length, SYNC_FILE_RANGE_WRITE);
}

int coffer_set_caching(int descriptor, int caches) {
    int flags = fcntl(descriptor, F_GETFL);
    return flags < 0 ? -1 : fcntl(descriptor, F_SETFL, caches ? flags & ~O_DIRECT : flags | O_DIRECT);
}

int coffer_flush_file_system(int descriptor) { return syncfs(descriptor); }

int coffer_forbid_dumps(void) {
    // Swift's crash handler lets a helper read this process's memory. With a static runtime and a program that was
    // found through PATH, it takes any swift-backtrace in the current folder for that helper.
    const int crashes[] = {SIGQUIT, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++) {
        struct sigaction old;
        if (sigaction(crashes[i], NULL, &old) != 0) return -1;
        if (old.sa_handler != SIG_IGN && signal(crashes[i], SIG_DFL) == SIG_ERR) return -1;
    }
    const struct rlimit none = {0, 0};
    if (setrlimit(RLIMIT_CORE, &none) != 0) return -1;
    return prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
}

void coffer_map_allocations_from(int bytes) { mallopt(M_MMAP_THRESHOLD, bytes); }

int coffer_peer_user(int socket, uid_t *user) {
    struct ucred peer;
    socklen_t length = sizeof peer;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &length) != 0) return -1;
    *user = peer.uid;
    return 0;
}

int coffer_accept(int socket) { return accept4(socket, NULL, NULL, SOCK_CLOEXEC); }

int coffer_boot_timer(long seconds) {
    const int timer = timerfd_create(CLOCK_BOOTTIME, TFD_CLOEXEC);
    if (timer < 0) return -1;
    const struct itimerspec once = {.it_value = {.tv_sec = seconds}};
    if (timerfd_settime(timer, 0, &once, NULL) == 0) return timer;
    const int cause = errno;
    close(timer);
    errno = cause;
    return -1;
}

int coffer_core_count(void) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0) return (int)sysconf(_SC_NPROCESSORS_ONLN);
    return CPU_COUNT(&cores);
}

int coffer_widen_pipe(int descriptor, int bytes) { return fcntl(descriptor, F_SETPIPE_SZ, bytes); }

int coffer_terminal_columns(int descriptor) {
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : -1;
}

int coffer_spawn_detached(const char *path, char *const arguments[], int channel) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    pid_t child = -1;
    int cause = posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
    if (!cause) cause = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (!cause) cause = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    if (!cause) cause = posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    if (!cause) cause = posix_spawn_file_actions_addchdir_np(&actions, "/");
    if (!cause) cause = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    if (!cause) cause = posix_spawn(&child, path, &actions, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = cause;
    return cause ? -1 : child;
}

int coffer_spawn(char *const arguments[], char *const environment[], const int streams[3], int in_own_group) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    const short flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | (in_own_group ? POSIX_SPAWN_SETPGROUP : 0);
    pid_t child = -1;
    int cause = 0;
    for (int stream = 0; stream < 3; stream++) {
        if (!cause && streams[stream] >= 0) cause = posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    }
    if (!cause) cause = posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    if (!cause) cause = posix_spawnattr_setsigmask(&attributes, &none);
    if (!cause) cause = posix_spawnattr_setsigdefault(&attributes, &all);
    if (!cause) cause = posix_spawnattr_setflags(&attributes, flags);
    if (!cause) cause = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = cause;
    return cause ? -1 : child;
}

int coffer_is_in_memory(const char *path) {
    struct statfs status;
    if (statfs(path, &status) != 0) return -1;
    return status.f_type == TMPFS_MAGIC || status.f_type == RAMFS_MAGIC;
}

int coffer_is_being_written(int descriptor) {
    // A writer that opens the file during the lease raises a signal, and this one is ignored by default.
    if (fcntl(descriptor, F_SETSIG, SIGURG) != 0) return -1;
    if (fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN ? 1 : -1;
    fcntl(descriptor, F_SETLEASE, F_UNLCK);
    return 0;
}
