import CSeccomp
import Glibc

/// The seccomp allow-list. Any other call fails with EPERM rather than killing the process, because libraries try
/// harmless things, such as refreshing a font cache, and carry on when refused.
enum SystemCallFilter {
    private static let unconditional = [
        // Memory
        "brk", "mmap", "mremap", "munmap", "mprotect", "madvise",
        // Descriptors that are already open. The only writable ones are the channel and /dev/null.
        "read", "readv", "pread64", "lseek", "write", "writev", "close", "recvmsg", "sendmsg", "poll", "ppoll",
        // Looking at files
        "fstat", "stat", "lstat", "newfstatat", "statx", "fstatfs", "access", "faccessat", "faccessat2",
        "readlink", "readlinkat", "getdents64", "getcwd",
        // Threads and the process's own signals
        "futex", "set_robust_list", "rseq", "sched_yield", "sched_getaffinity", "exit", "exit_group",
        "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "restart_syscall",
        // Time, randomness and identity
        "clock_gettime", "clock_getres", "gettimeofday", "time", "times", "nanosleep", "clock_nanosleep", "getrandom",
        "getpid", "gettid", "getuid", "geteuid", "getgid", "getegid", "uname", "sysinfo",
    ]

    private static var conditional: [(call: String, condition: scmp_arg_cmp)] {
        // O_TMPFILE is valid only with a writing mode, so the mode covers it.
        let writing = O_ACCMODE | O_CREAT | O_TRUNC
        let descriptorFlags = [F_GETFD, F_SETFD, F_GETFL].map { ("fcntl", argument(1, equals: $0)) }
        return descriptorFlags + [
            ("open", argument(1, masked: writing, equals: O_RDONLY)),
            ("openat", argument(2, masked: writing, equals: O_RDONLY)),
            ("clone", argument(0, masked: CLONE_THREAD, equals: CLONE_THREAD)),
            ("tgkill", argument(0, equals: getpid())),
            ("prctl", argument(0, equals: PR_SET_NAME)),
            // With no new limit, the call only reads one.
            ("prlimit64", argument(2, equals: 0)),
        ]
    }

    static func install() throws(Sandbox.Failure) {
        guard let filter = seccomp_init(coffer_seccomp_errno(EPERM)) else {
            throw Sandbox.Failure(step: "creating the seccomp filter")
        }
        defer { seccomp_release(filter) }

        func add(_ call: String, _ conditions: [scmp_arg_cmp], action: UInt32 = SCMP_ACT_ALLOW) throws(Sandbox.Failure)
        {
            let number = seccomp_syscall_resolve_name(call)
            // A negative number is a call that this architecture does not have.
            guard number >= 0 else { return }
            let result = seccomp_rule_add_array(filter, action, number, UInt32(conditions.count), conditions)
            try Sandbox.require(result == 0, "adding a seccomp rule")
        }

        for call in unconditional { try add(call, []) }
        for (call, condition) in conditional { try add(call, [condition]) }
        // The flags of clone3 lie in memory, where a filter cannot see them. On ENOSYS, glibc uses clone.
        try add("clone3", [], action: coffer_seccomp_errno(ENOSYS))
        try Sandbox.require(seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1) == 0, "filtering every thread")
        try Sandbox.require(seccomp_load(filter) == 0, "installing the seccomp filter")
    }

    private static func argument(_ index: UInt32, equals value: Int32) -> scmp_arg_cmp {
        scmp_arg_cmp(arg: index, op: SCMP_CMP_EQ, datum_a: UInt64(value), datum_b: 0)
    }

    private static func argument(_ index: UInt32, masked mask: Int32, equals value: Int32) -> scmp_arg_cmp {
        scmp_arg_cmp(arg: index, op: SCMP_CMP_MASKED_EQ, datum_a: UInt64(mask), datum_b: UInt64(value))
    }
}
