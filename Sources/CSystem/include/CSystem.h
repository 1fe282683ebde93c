// Linux calls that Swift's Glibc module cannot see, because they are variadic or need _GNU_SOURCE.
// Each returns -1 and sets errno on failure.
#ifndef COFFER_SYSTEM_H
#define COFFER_SYSTEM_H

#include <sys/types.h>

/// Renames, and fails with EEXIST rather than replace anything.
int coffer_rename_exclusively(int from_folder, const char *from, int to_folder, const char *to);
/// Asks the kernel to begin writing a range to the disk, without waiting.
int coffer_start_writeback(int descriptor, off_t offset, off_t length);
/// Says whether a file's reads and writes pass through the kernel's cache.
int coffer_set_caching(int descriptor, int caches);
/// Flushes the whole file system that holds the descriptor.
int coffer_flush_file_system(int descriptor);
/// Forbids core dumps and crash reports of this process, and debuggers and /proc readers of the same user.
int coffer_forbid_dumps(void);
/// Has malloc give blocks of this size or more back to the system when they are freed. It is only a hint.
void coffer_map_allocations_from(int bytes);
/// The user at the other end of a Unix socket.
int coffer_peer_user(int socket, uid_t *user);
/// Accepts a connection whose descriptor closes on exec.
int coffer_accept(int socket);
/// A descriptor that becomes readable after some seconds on the boot clock, which counts sleep.
int coffer_boot_timer(long seconds);
/// The number of cores that this process may run on.
int coffer_core_count(void);
/// Raises a pipe's capacity.
int coffer_widen_pipe(int descriptor, int bytes);
/// The width of the terminal at a descriptor.
int coffer_terminal_columns(int descriptor);
/// Starts a program in a session of its own, with `channel` as its standard input and no other open file.
int coffer_spawn_detached(const char *path, char *const arguments[], int channel);
/// Starts a program from PATH with default signal handling, and no open file but its standard streams. Those are
/// `streams`, or this process's own where negative.
int coffer_spawn(char *const arguments[], char *const environment[], const int streams[3], int in_own_group);
/// 1 if a path is on tmpfs or ramfs, and 0 if not.
int coffer_is_in_memory(const char *path);
/// 1 if a process has the file open for writing, 0 if none has, and -1 if the system will not say.
int coffer_is_being_written(int descriptor);

#endif
