// Package tablefile reads a user's data file, whatever its format, into a table, and writes one.
package tablefile

import "github.com/tandem-fs/tandem/internal/data/table"

// Options say which columns to read, and how.
type Options = table.Options

// The readers and writers.
var (
	Read, Names                            = table.Read, table.Names
	Formats, Extensions, FormatOf          = table.Formats, table.Extensions, table.FormatOf
	WriteParquet, WriteCSV, WriteJSONLines = table.WriteParquet, table.WriteCSV, table.WriteJSONLines
	MarksMissing                           = table.MarksMissing
)
