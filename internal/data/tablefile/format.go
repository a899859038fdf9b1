package tablefile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/advice"
)

// A fileFormat is one way to lay a table out in a file.
type fileFormat struct {
	read       func(*reading, context.Context) error
	extensions []string
	// binary formats compress themselves, and are not read from front to back.
	binary bool
}

var formats = map[string]fileFormat{
	"csv":     {read: delimited(','), extensions: []string{".csv"}},
	"tsv":     {read: delimited('\t'), extensions: []string{".tsv", ".tab"}},
	"jsonl":   {read: (*reading).readJSONLines, extensions: []string{".jsonl", ".ndjson", ".json"}},
	"libsvm":  {read: (*reading).readLIBSVM, extensions: []string{".libsvm", ".svm", ".svmlight"}},
	"arff":    {read: (*reading).readARFF, extensions: []string{".arff"}},
	"xlsx":    {read: (*reading).readWorkbook, extensions: []string{".xlsx", ".xlsm"}, binary: true},
	"parquet": {read: (*reading).readParquet, extensions: []string{".parquet", ".pq"}, binary: true},
	"arrow": {
		read:       (*reading).readArrow,
		extensions: []string{".arrow", ".arrows", ".feather", ".ipc", ".arrow_file", ".stream"},
		binary:     true,
	},
}

func delimited(separator byte) func(*reading, context.Context) error {
	return func(r *reading, ctx context.Context) error { return r.readCSV(ctx, separator) }
}

// Formats lists the values of Settings.Format.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Extensions returns, in lower case, the extension of a file's format and that of its compression, if it has one.
func Extensions(path string) (format, packing string) {
	name := strings.ToLower(path)
	if last := filepath.Ext(name); unpackers[last] != nil {
		packing = last
	}
	return filepath.Ext(strings.TrimSuffix(name, packing)), packing
}

// chooseFormat sets packing, and returns the format that the settings or the file's name give.
func (r *reading) chooseFormat() (fileFormat, error) {
	extension, packing := Extensions(r.Path)
	r.packing = packing
	chosen := cmp.Or(r.opts.Format, FormatOf(extension))
	if chosen == "" {
		chosen = r.guessFormat(extension)
	}
	f, known := formats[chosen]
	switch {
	case chosen == "" && slices.Contains([]string{".zip", ".xz", ".7z", ".rar", ".tar", ".tgz"}, extension):
		return f, fmt.Errorf("%s: only .gz, .zst and .bz2 are unpacked; unpack the file first, "+
			"and name the table inside", r.Path)
	case chosen == "" && slices.Contains([]string{".xls", ".xlsb", ".ods", ".numbers"}, extension):
		return f, fmt.Errorf("%s: unknown format; save the workbook as .xlsx or .csv", r.Path)
	case !known:
		return f, advice.Errorf("%s: unknown format; set %v to one of %s, or give the file such an extension",
			r.Path, advice.Key("format"), strings.Join(Formats(), ", "))
	case f.binary && r.packing != "":
		return f, fmt.Errorf("%s: only text formats are read from %s; unpack the file first", r.Path, r.packing)
	case r.packing != "":
		return f, r.probe()
	}
	return f, nil
}

// FormatOf returns the one of Formats that an extension stands for, or "".
func FormatOf(extension string) string {
	for name, f := range formats {
		if slices.Contains(f.extensions, extension) {
			return name
		}
	}
	return ""
}

// MayHaveLayout reports whether a file is delimited text or a workbook, or has a name that leaves that open.
// Only those heed the settings Subheader, Footer and Rename. The format may be empty.
func MayHaveLayout(path, format string) bool {
	extension, _ := Extensions(path)
	return slices.Contains([]string{"", "csv", "tsv", "xlsx"}, cmp.Or(format, FormatOf(extension)))
}

// guessFormat is for a file whose extension stands for no format.
func (r *reading) guessFormat(extension string) string {
	switch {
	case r.startsAsLIBSVM(): // its files have no extension of their own
		return "libsvm"
	case extension == ".txt" || extension == ".dat" || extension == ".data":
		return "tsv" // as spreadsheets and archives name delimited text
	}
	return ""
}
