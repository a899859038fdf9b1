package tablefile

import (
	"fmt"
	"strconv"

	"github.com/tandem-fs/tandem/internal/data/advice"
	"github.com/tandem-fs/tandem/internal/data/table"
)

func (r *reading) cellError(row int, column, format string, args ...any) error {
	return advice.Errorf("%s, column %q: %w", r.place(row), column, advice.Errorf(format, args...))
}

func (r *reading) lineError(line int, format string, args ...any) error {
	return advice.Errorf("%s: %w", r.at(line), advice.Errorf(format, args...))
}

func (r *reading) notNumber(row int, column, value string) error {
	fix, found := r.stringNotation(table.Number).settingToRead(value, column)
	if !found || fix.Name != "decimal" {
		fix = asMissing(value)
	}
	return r.withRowHint(row, r.cellError(row, column, "%s is not a number; correct it, or set %v", quote(value), fix))
}

// withRowHint adds the setting that leaves out a row of a text file, if it is the first or the last.
func (r *reading) withRowHint(row int, err error) error {
	switch {
	case r.delimited && row == 0:
		return advice.Errorf("%w; if the row holds units, set %v, and if it is the header, %v",
			err, advice.Set("subheader", 1), advice.Set("header", r.lines[0]))
	case r.delimited && row == r.Rows-1:
		return advice.Errorf("%w; if the row is not data, set %v", err, advice.Set("footer", 1))
	}
	return err
}

// asMissing is the setting that reads a value as missing.
func asMissing(value string) advice.Setting { return advice.Set("missing", advice.List{quote(value)}) }

// asKind is the setting that gives a column a kind.
func asKind(column string, kind table.Kind) advice.Setting {
	return advice.Set("types", advice.Entry{Key: strconv.Quote(column), Value: kind})
}

// asName is the setting that names the column at a position, counted from 1.
func asName(position int, name string) advice.Setting {
	return advice.Set("rename", advice.Entry{Key: position, Value: name})
}

var kindWords = map[table.Kind]string{table.Number: "a number", table.Text: "text", table.Bag: "a map or list"}

func (r *reading) wrongKind(row int, column string, found, want table.Kind) error {
	return r.cellError(row, column, "found %s where %s is needed; correct the value or the column's type",
		kindWords[found], kindWords[want])
}

const readableTypes = "a column holds numbers, booleans, strings, dates, maps of numbers or lists of strings"

func (r *reading) unsupported(column string, found any) error {
	return advice.Errorf("%s: column %q has the type %v, but %s; convert it or add it to %v",
		r.Path, column, found, readableTypes, advice.Key("exclude"))
}

func (r *reading) damaged(cause any) error {
	return fmt.Errorf("%s is damaged, or is not what its extension says (%v); copy or export it again", r.Path, cause)
}

// recoverAsDamage, when deferred, blames the file for a panic: that is how decoders meet bad lengths.
func (r *reading) recoverAsDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = r.damaged(cause)
	}
}

// quote shows a value in a message, shortened if it is long.
func quote[T string | []byte](value T) string {
	const most = 60
	if len(value) > most {
		return fmt.Sprintf("%.*q...", most, value)
	}
	return strconv.Quote(string(value))
}
