package tablefile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tandem-fs/tandem/internal/data/advice"
)

// blockBytes is about how much of a text file is parsed at a time, so that it stays in cache.
const blockBytes = 512 << 10

var fixEncoding = advice.Errorf(
	"set %v to the file's encoding, such as windows-1252, utf-16le or shift_jis, or save it as UTF-8",
	advice.Key("encoding"))

// A textFile yields a file's text in blocks of whole rows.
type textFile struct {
	*reading
	text io.Reader
	// rest is the start of a row that the last block did not finish.
	rest []byte
	// line is the line on which rest starts.
	line  int
	ended bool
	// source is nil if the text is in memory.
	source *stream
}

// openText starts reading from the top of the file. A byte-order mark overrides Settings.Encoding.
func (r *reading) openText() (*textFile, error) {
	var decoder transform.Transformer = transform.Nop // keeps bad UTF-8 as it is, to be shown
	if name := r.opts.Encoding; name != "" {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, advice.Errorf("%s: the encoding %s is unknown; %w", r.Path, quote(name), fixEncoding)
		}
		decoder = encoding.NewDecoder()
	}
	source, err := r.openStream()
	if err != nil {
		return nil, err
	}
	text := transform.NewReader(source, unicode.BOMOverride(decoder))
	return &textFile{reading: r, line: 1, source: source, text: text}, nil
}

// isDecoded reports whether text is free of what reading it in the wrong encoding leaves.
func (r *reading) isDecoded(text string) bool {
	return utf8.ValidString(text) && (r.opts.Encoding == "" || !strings.ContainsRune(text, utf8.RuneError))
}

func (r *reading) undecoded(text string) error {
	if r.binary {
		return advice.Errorf("%s is not UTF-8 text; convert the column to strings, or add it to %v",
			quote(text), advice.Key("exclude"))
	}
	return advice.Errorf("%s is not %s text; %w", quote(text), cmp.Or(r.opts.Encoding, "UTF-8"), fixEncoding)
}

// binaryStarts begin gzip, zstd, zip, .xls and Parquet files, which no encoding would make text.
var binaryStarts = []string{"\x1f\x8b", "\x28\xb5\x2f\xfd", "PK\x03\x04", "\xd0\xcf\x11\xe0", "PAR1\x15"}

// findNewline reads the start of the file into rest, and returns the byte that ends its lines.
func (f *textFile) findNewline() (newline byte, err error) {
	f.rest, err = f.fill(nil, 64<<10)
	if err != nil {
		return 0, err
	}
	if slices.ContainsFunc(binaryStarts, func(start string) bool { return bytes.HasPrefix(f.rest, []byte(start)) }) {
		return 0, advice.Errorf(
			"%s is not text; give it the extension of its kind, such as .csv.gz, .xlsx or .parquet, or correct %v",
			f.Path, advice.Key("format"))
	} else if bytes.IndexByte(f.rest[:min(len(f.rest), 4)], 0) >= 0 {
		return 0, f.lineError(1, "%w", f.undecoded(string(f.rest)))
	}
	mostlyReturns := bytes.Count(f.rest, []byte("\r")) > 2*bytes.Count(f.rest, []byte("\n"))
	if mostlyReturns && !bytes.Contains(f.rest, []byte("\r\r\n")) {
		return '\r', nil
	}
	return '\n', nil
}

// wholeLines is next's whole for a format whose rows are lines.
func wholeLines(newline byte) func(text []byte) int {
	return func(text []byte) int { return bytes.LastIndexByte(text, newline) + 1 }
}

// fill appends up to n more bytes of text to block.
func (f *textFile) fill(block []byte, n int) ([]byte, error) {
	block = slices.Grow(block, n)
	for end := len(block) + n; len(block) < end && !f.ended; {
		got, err := f.text.Read(block[len(block):end])
		block = block[:len(block)+got]
		f.ended = errors.Is(err, io.EOF)
		if err != nil && !f.ended {
			return nil, err
		}
	}
	return block, nil
}

// next reads about size bytes of whole rows into block; at the end of the file, none.
// whole says how many bytes of some text are whole rows.
func (f *textFile) next(block []byte, size int, whole func(text []byte) int) ([]byte, error) {
	block = append(block[:0], f.rest...)
	f.rest = f.rest[:0]
	for more := size; ; more = min(len(block), maxRowBytes-len(block)) {
		var err error
		block, err = f.fill(block, more)
		if err != nil || f.ended {
			return block, err
		}
		if n := whole(block); n > 0 {
			f.rest = append(f.rest, block[n:]...)
			return block[:n], nil
		}
		if len(block) >= maxRowBytes {
			return nil, f.lineError(f.line,
				"the row is longer than the limit of %d MiB; check its quotes and line ends", maxRowBytes>>20)
		}
	}
}

// expectedRows guesses the file's rows from those in what has been read, so that columns are
// seldom copied to grow. It never guesses wildly more than it has seen.
func (f *textFile) expectedRows(seen int) int {
	const margin, maxFactor = 1.03, 64
	if f.ended {
		return seen
	} else if f.source == nil {
		return 2 * seen
	}
	return int(float64(seen) * min(margin*float64(f.size)/float64(f.source.packedBytes), maxFactor))
}
