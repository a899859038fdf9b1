package table

// Settings settle what a file leaves open. Each is worked out from the file if it is left zero.
// Prepared data and saved models hold them, so their JSON is a stored format.
type Settings struct {
	// Format is one of tablefile.Formats.
	Format string `json:"format,omitempty"`
	// Sheet names the worksheet of an xlsx file.
	Sheet string `json:"sheet,omitempty"`
	// Encoding names the character set of a text file, such as windows-1252.
	Encoding string `json:"encoding,omitempty"`
	// Delimiter is the character between cells, and Decimal the decimal mark: "." or ",".
	Delimiter string `json:"delimiter,omitempty"`
	Decimal   string `json:"decimal,omitempty"`
	// Subheader is the number of rows to leave out below the header.
	Subheader int `json:"subheader,omitempty"`
	// Header is the line, or the row of a sheet, that names the columns. It counts from 1; -1 means none.
	Header int `json:"header,omitempty"`
	// Footer is the number of rows to drop at the end.
	Footer int `json:"footer,omitempty"`
	// Rename names columns by their position, counted from 1.
	Rename map[int]string `json:"rename,omitempty"`
	// Missing lists further words that stand for a missing value. One such as smoker=9 holds for that column.
	Missing []string `json:"missing,omitempty"`
}
