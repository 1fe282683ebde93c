import CTesseract
import CofferMessages
import CofferSandbox
import Glibc

// Pages need the same large buffers over and over, and faulting them in afresh costs a tenth of the time. An A4
// page in colour is above the highest threshold that can be set for mapping, so nothing is mapped.
mallopt(M_MMAP_MAX, 0)
mallopt(M_TRIM_THRESHOLD, 128 << 20)

let channel = WorkerChannel(socket: WorkerChannel.workerDescriptor)
let models = TrainedData()
// A worker that could not be confined refuses every request, and never looks at a document.
let sandbox = try? Sandbox.enter(addressSpace: ReadingLimits.workerBytes, alsoReading: [models.folder])
var responder = sandbox.map { Responder(sandbox: $0, models: models) }

while let (body, descriptor) = try? channel.receiveRequest() {
    defer { if let descriptor { close(descriptor) } }
    let reply = responder == nil ? .failed(.noSandbox) : responder?.reply(to: body, file: descriptor)
    if let reply, (try? channel.send(reply.encoded)) == nil { break }
}
// There is nothing to flush, and the libraries' exit handlers only take time.
_exit(0)
