// Package table reads a user's data file, whatever its format, into columns of numbers, text
// and bags.
package table

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tandem-fs/tandem/internal/data/tablefile/userfile"
)

// Settings settle what a file leaves open. Each is worked out from the file if it is left zero.
type Settings struct {
	// Format is one of Formats.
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
	// Missing lists further words that stand for a missing value.
	Missing []string `json:"missing,omitempty"`
}

// Options say which columns to read, and how. Their functions are called from one goroutine at a time.
type Options struct {
	Settings
	// Kind gives a column's kind, or "" to have it inferred. Text turns any scalar into its
	// text; a Number or Bag that the values do not fit is an error. It may be nil.
	Kind func(name string) Kind
	// Skip picks the columns that are neither decoded nor checked. It may be nil.
	Skip func(name string) bool
	// Verbatim names a column, such as the ids, whose text is not brought into Unicode's form NFC.
	Verbatim string
	// Threads bounds the goroutines at work. Zero means one for each processor.
	Threads int
	// Progress is told how many of the file's bytes have been read. It may be nil.
	Progress func(done, total int64)
}

// A Table is the columns of one file.
type Table struct {
	Path string
	Rows int
	// Names lists every column of the file in order, skipped ones too, but not a pandas index.
	Names []string
	// Columns are those that were read, in order.
	Columns []*Column
	// Sparse says that the format leaves zeros out, so that an index which the file never names is all 0.
	Sparse bool
	// Keyed says that the format may leave missing values out, so that a key which the file never names is all missing.
	Keyed bool

	// lines gives the line on which each row of a text file starts.
	lines    []int
	verbatim string
	// sheet is set if the lines are the rows of a worksheet.
	sheet bool
	// place, if set, locates the rows of a table that was put together from others.
	place func(row int) string
}

// Column returns the named column, or nil if it was skipped or is absent.
// It goes through the columns, so a loop over many names should use ByName.
func (t *Table) Column(name string) *Column {
	for _, c := range t.Columns {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// ByName returns a map of the columns as they are now, which gives what Column would.
func (t *Table) ByName() map[string]*Column {
	columns := make(map[string]*Column, len(t.Columns))
	for _, c := range slices.Backward(t.Columns) {
		columns[c.Name] = c
	}
	return columns
}

// Place tells a user where to find a row: "data.csv line 12" or "data.parquet row 11".
// It takes a row counted from 0, and counts from 1.
func (t *Table) Place(row int) string {
	if t.place != nil {
		return t.place(row)
	}
	if row < len(t.lines) {
		return t.at(t.lines[row])
	}
	return fmt.Sprintf("%s row %d", t.Path, row+1)
}

// at is the Place of a line of text.
func (t *Table) at(line int) string { return t.Path + " " + t.lineName(line) }

// lineName is "line 12", or "row 12" of a worksheet.
func (t *Table) lineName(line int) string {
	if t.sheet {
		return fmt.Sprintf("row %d", line)
	}
	return fmt.Sprintf("line %d", line)
}

// Read reads the file at path, which may be s3://bucket/key.
func Read(ctx context.Context, path string, opts Options) (*Table, error) {
	r := &reading{Table: &Table{Path: path, verbatim: opts.Verbatim}, opts: opts}
	if err := r.run(ctx); err != nil {
		return nil, err
	}
	if r.Rows == 0 {
		return nil, fmt.Errorf("%s has no rows of data; export it again", path)
	}
	return r.Table, nil
}

// Names returns what Read would give as Table.Names. Only JSON Lines and LIBSVM have to be read to their end.
func Names(ctx context.Context, path string, settings Settings) ([]string, error) {
	opts := Options{Settings: settings, Skip: func(string) bool { return true }}
	r := &reading{Table: &Table{Path: path}, opts: opts, namesOnly: true}
	if err := r.run(ctx); err != nil {
		return nil, err
	}
	return r.Names, nil
}

// A reading is a Table in the making.
type reading struct {
	*Table
	opts Options
	// namesOnly lets a format stop once it has declared its columns.
	namesOnly bool
	// delimited says that the settings for a header and a footer apply.
	delimited bool

	file     userfile.File
	size     int64
	declared map[string]bool
	// packing is the extension of the file's compression, if it has one.
	packing  string
	progress struct {
		sync.Mutex
		done int64
	}
}

func (r *reading) run(ctx context.Context) (err error) {
	r.declared = map[string]bool{}
	if r.opts.Threads <= 0 {
		r.opts.Threads = runtime.GOMAXPROCS(0)
	}
	if r.file, r.size, err = userfile.Open(ctx, r.Path); err != nil {
		return err
	}
	defer func() { _ = r.file.Close() }() // nothing was written
	if r.size == 0 {
		return r.empty()
	}
	defer r.catch(&err)
	format, err := r.chooseFormat()
	if err != nil {
		return err
	}
	if err := format.read(r, ctx); err != nil {
		return err
	}
	r.advance(r.size)
	return nil
}

func (r *reading) empty() error { return fmt.Errorf("%s is empty; export it again", r.Path) }

// A field is a column that is to be read.
type field struct {
	name string
	// index is its position in the file.
	index int
	// want is the kind that the caller asked for, if any.
	want Kind
}

// declare notes the file's next column, and says whether to read it.
func (r *reading) declare(name string, index int) (f field, wanted bool, err error) {
	switch {
	case strings.HasPrefix(name, "__index_level_") && strings.HasSuffix(name, "__"):
		return f, false, nil
	case !r.isDecoded(name) || strings.ContainsRune(name, 0):
		return f, false, fmt.Errorf("%s, the name of column %d: %s", r.Path, index+1, r.undecoded(name))
	case r.declared[name]:
		return f, false, fmt.Errorf("%s: two columns are named %s; rename column %d", r.Path, quote(name), index+1)
	}
	if err := cmp.Or(r.checkColumns(len(r.Names)+1), checkCell(r.Path, len(name))); err != nil {
		return f, false, err
	}
	r.declared[name] = true
	r.Names = append(r.Names, name)
	if r.opts.Skip != nil && r.opts.Skip(name) {
		return f, false, nil
	}
	f = field{name: name, index: index}
	if r.opts.Kind != nil {
		f.want = r.opts.Kind(name)
	}
	if _, known := kindWords[f.want]; !known && f.want != "" {
		return f, false, fmt.Errorf("column %q cannot be read as %q; use number or text", name, f.want)
	}
	return f, true, nil
}

// declareAll declares n columns and returns those to read.
func (r *reading) declareAll(n int, name func(index int) string) (fields []field, err error) {
	for index := range n {
		f, wanted, err := r.declare(name(index), index)
		if err != nil {
			return nil, err
		}
		if wanted {
			fields = append(fields, f)
		}
	}
	return fields, nil
}

// makeColumns fills Columns, n of them side by side.
func (r *reading) makeColumns(ctx context.Context, n int, column func(i int) (*Column, error)) error {
	r.Columns = make([]*Column, n)
	return r.each(ctx, n, func(i int) (err error) {
		r.Columns[i], err = column(i)
		return err
	})
}

// each calls do for 0 to n-1 on the allowed threads. However many those are, it returns the
// error that a plain loop would.
func (r *reading) each(ctx context.Context, n int, do func(i int) error) error {
	var (
		next    atomic.Int64
		mu      sync.Mutex
		first   error
		firstAt = n
	)
	attempt := func(i int) (err error) {
		defer r.catch(&err)
		if err := ctx.Err(); err != nil {
			return err
		}
		return do(i)
	}
	work := func() {
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			if err := attempt(i); err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < firstAt {
					first, firstAt = err, i
				}
				mu.Unlock()
			}
		}
	}
	var others sync.WaitGroup
	for range min(r.opts.Threads, n) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	return first
}
