import CofferKit
import CofferStore

/// The records of a Paperless-ngx manifest that describe documents. Users, mail accounts and their passwords are passed over.
struct PaperlessRecords {
    /// As JSON, since their text is most of the manifest.
    private(set) var documents: [String] = []
    /// By model and key.
    private var named: [String: JSONValue] = [:]
    private var titles: [String: String] = [:]
    /// Notes and custom values, by their document's key.
    private var belongings: [String: [JSONValue]] = [:]

    /// Keeps what comes before any damage, and then throws.
    mutating func take(_ manifest: String) throws {
        let list = JSONElements(named: "", in: Array("{\"\":".utf8) + manifest.utf8)
        var isWhole = list.isComplete
        for element in list.elements {
            guard let record = JSONValue(parsing: element.text) else {
                isWhole = false
                continue
            }
            guard let model = record["model"].string?.after(prefix: "documents."), let key = record["pk"].spelling
            else { continue }
            switch model {
            case "document":
                if titles.updateValue(record["fields"]["title"].string ?? "", forKey: key) == nil {
                    documents.append(element.text)
                }
            case "note", "comment", "customfieldinstance":
                // What was deleted along with its document comes back with it.
                belongings[record["fields"]["document"].spelling ?? "", default: []].append(record["fields"])
            case "tag", "correspondent", "documenttype", "storagepath", "customfield":
                named["\(model) \(key)"] = record["fields"]
            default: break
            }
        }
        guard isWhole else { throw CofferError.damagedJSON }
    }

    func name(_ model: String, _ key: JSONValue) -> String? {
        named["\(model) \(key.spelling ?? "")"]?["name"].string?.trimmed.unlessEmpty
    }

    /// A document's archive number, custom fields and notes.
    func fields(of document: JSONValue) -> [(name: String, value: FieldValue)] {
        var texts: [(name: String, text: String?, type: FieldType)] = [
            ("archive number", document["fields"]["archive_serial_number"].spelling, .number)
        ]
        let own = (belongings[document["pk"].spelling ?? ""] ?? []).filter {
            !$0["deleted_at"].exists || document["fields"]["deleted_at"].exists
        }
        for instance in own where instance["field"].exists {
            let (text, type) = value(of: instance, named["customfield \(instance["field"].spelling ?? "")"] ?? .null)
            texts.append((name("customfield", instance["field"]) ?? "field", text, type))
        }
        for note in own.filter({ !$0["field"].exists }).sorted(by: {
            $0["created"].string ?? "" < $1["created"].string ?? ""
        }) {
            let day = note["created"].string.map { "\($0.prefix(10)): " } ?? ""
            texts.append(("note", (note["note"].string ?? note["comment"].string).map { day + $0 }, .text))
        }
        // A value that does not fit its type is kept as text.
        return texts.compactMap { name, text, type in
            text?.trimmed.unlessEmpty.flatMap { (try? FieldValue($0, as: type)) ?? (try? FieldValue($0, as: .text)) }
                .map { (name, $0) }
        }
    }

    private func value(of instance: JSONValue, _ field: JSONValue) -> (String?, FieldType) {
        switch field["data_type"].string {
        case "url": return (instance["value_url"].string, .url)
        case "date": return (instance["value_date"].string, .date)
        case "boolean": return (instance["value_bool"].bool.map(String.init), .boolean)
        case "integer": return (instance["value_int"].spelling, .number)
        case "float": return (instance["value_float"].spelling, .number)
        case "monetary":
            let currency = field["extra_data"]["default_currency"].string ?? ""
            return (
                instance["value_monetary"].spelling?.unlessEmpty.map {
                    $0.first?.isLetter == true ? $0 : currency + $0
                }, .money
            )
        case "documentlink":
            let keys = instance["value_document_ids"].elements.compactMap(\.spelling)
            return (keys.map { titles[$0] ?? "document \($0)" }.joined(separator: "; "), .text)
        case "select":
            // An option has an id and a label. In older exports it is text, and the value is its position.
            let (options, chosen) = (field["extra_data"]["select_options"].elements, instance["value_select"])
            let label = options.first { $0["id"].exists && $0["id"].spelling == chosen.spelling }?["label"].string
            return (
                label ?? chosen.int.flatMap { options.indices.contains($0) ? options[$0].string : nil }
                    ?? chosen.spelling, .text
            )
        default: return (instance["value_long_text"].string ?? instance["value_text"].string, .text)
        }
    }
}
