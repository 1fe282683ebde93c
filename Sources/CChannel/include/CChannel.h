// The Linux calls between a command and a worker that Swift's Glibc module leaves out. Unless stated otherwise, each
// returns -1 and sets errno on failure.
#ifndef COFFER_CHANNEL_H
#define COFFER_CHANNEL_H

#include <stddef.h>
#include <sys/types.h>

/// Creates an anonymous file in memory that can be sealed.
int coffer_memory_file_create(void);

/// Forbids every further change to a memory file. Sealing twice succeeds.
int coffer_memory_file_seal(int file);

/// Sends without blocking or raising SIGPIPE, with `descriptor` attached unless it is negative.
ssize_t coffer_channel_send(int socket, const void *bytes, size_t count, int descriptor);

/// Receives without blocking. Stores an attached descriptor, if there is one; when `descriptor` is NULL the kernel
/// discards it.
ssize_t coffer_channel_receive(int socket, void *bytes, size_t count, int *descriptor);

/// Starts `path` in a process group of its own with default signal handling, /dev/null as descriptors 0 to 2,
/// `socket` as descriptor 3 and no others. Returns 0 or an error number.
int coffer_spawn_worker(const char *path, char *const *environment, int socket, pid_t *process);

/// The number of cores that this process may run on, at least 1.
int coffer_usable_cores(void);

#endif
