import CofferMessages
import CofferReader

extension Space {
    /// An upright sRGB JPEG of a picture, or of an early frame of a video, with no metadata. A sandboxed worker makes it
    /// now, and it is not kept.
    ///
    /// - Parameter side: The most pixels on its longer side, from 16 to 8,192. Nothing is enlarged.
    public func preview(of id: Item.ID, side: Int = 2048, monitor: Monitor = Monitor()) throws -> [UInt8] {
        guard PreviewTool.sides.contains(side) else {
            let sides = PreviewTool.sides
            throw CofferError(.invalid, "a preview's size is from \(sides.lowerBound) to \(sides.upperBound) pixels.")
        }
        let item = try withState { try $0.rules.release($0.index.existingRecord(id), by: .preview).item }
        let label = item.mention
        guard let type = item.mediaType.map(MediaType.init(name:)), type.isReadable,
            [.image, .video].contains(type.family)
        else { throw CofferError(.failed, "\(label) is not a picture or a video that Coffer can show.") }
        let excerpt = type.family == .video ? VideoExcerpt(size: item.size) : nil
        let file =
            try excerpt == nil ? workerInput(of: id, monitor: monitor).file : withPublicErrors { try MemoryFile() }
        for range in excerpt?.ranges ?? [] {
            try readOriginal(of: id, range: range) { part in
                try monitor.checkCancellation()
                try file.append(part)
            }
        }
        let tool = PreviewTool(side: side, isVideo: excerpt != nil, omittedMebibytes: excerpt?.omittedMebibytes ?? 0)
        do {
            let files = try toolRunner(monitor: monitor).run(tool, on: [file]).files
            guard let jpeg = files.first, tool.accepts(jpeg) else {
                throw CofferError(.failed, "\(label) has no preview: it made the worker send an invalid reply.")
            }
            return jpeg
        } catch let error as ReaderError {
            try monitor.checkCancellation()
            throw CofferError(.failed, "\(label) has no preview: \(error).")
        }
    }
}
