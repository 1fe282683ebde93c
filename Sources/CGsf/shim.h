#include <gsf/gsf-infile-msole.h>
#include <gsf/gsf-infile-zip.h>
#include <gsf/gsf-infile.h>
#include <gsf/gsf-input-memory.h>
#include <gsf/gsf-outfile-zip.h>
#include <gsf/gsf-outfile.h>
#include <gsf/gsf-output-memory.h>

// The casts are macros, which Swift does not import.
static inline GsfInfile *coffer_gsf_folder(GsfInput *input) { return GSF_IS_INFILE(input) ? GSF_INFILE(input) : NULL; }
static inline GsfOutput *coffer_gsf_as_output(GsfOutfile *folder) { return GSF_OUTPUT(folder); }
static inline const guint8 *coffer_gsf_written(GsfOutput *memory) {
    return gsf_output_memory_get_bytes(GSF_OUTPUT_MEMORY(memory));
}

// A zip without the fields of zip64, which some office programs refuse.
static inline GsfOutfile *coffer_gsf_zip_new(GsfOutput *sink) {
    return g_object_new(GSF_OUTFILE_ZIP_TYPE, "sink", sink, "zip64", 0, NULL);
}
