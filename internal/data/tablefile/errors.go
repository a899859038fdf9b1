package tablefile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/table"
)

func (r *reading) cellError(row int, column, format string, args ...any) error {
	return fmt.Errorf("%s, column %q: %s", r.place(row), column, fmt.Sprintf(format, args...))
}

func (r *reading) lineError(line int, format string, args ...any) error {
	return fmt.Errorf("%s: %s", r.at(line), fmt.Sprintf(format, args...))
}

func (r *reading) notNumber(row int, column, value string) error {
	fix := "data.missing: [" + quote(value) + "]"
	if setting := r.stringNotation(table.Number).otherNumber(value, column); strings.HasPrefix(setting, "data.decimal") {
		fix = setting
	}
	return r.cellError(row, column, "%s is not a number; correct it, or set %s%s", quote(value), fix, r.rowHint(row))
}

var kindWords = map[table.Kind]string{table.Number: "a number", table.Text: "text", table.Bag: "a map or list"}

func (r *reading) wrongKind(row int, column string, found, want table.Kind) error {
	return r.cellError(row, column, "found %s where %s is needed; correct the value or the column's type",
		kindWords[found], kindWords[want])
}

const readableTypes = "a column holds numbers, booleans, strings, dates, maps of numbers or lists of strings"

func (r *reading) unsupported(column string, found any) error {
	return fmt.Errorf("%s: column %q has the type %v, but %s; convert it or add it to data.exclude",
		r.Path, column, found, readableTypes)
}

func (r *reading) damaged(cause any) error {
	return fmt.Errorf("%s is damaged, or is not what its extension says (%v); copy or export it again", r.Path, cause)
}

// catch, when deferred, blames the file for a panic: that is how decoders meet bad lengths.
func (r *reading) catch(err *error) {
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
