import CofferReader

extension Vault {
    /// What starts workers. The caller closes it.
    func makeReader() throws -> Reader {
        guard let worker = surroundings.workerPath() else {
            throw CofferError(
                .failed, "coffer-worker is not installed beside coffer. The package and `make install` install both.")
        }
        return Reader(workerPath: worker)
    }
}
