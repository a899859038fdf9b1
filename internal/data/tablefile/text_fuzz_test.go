package tablefile

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// Whatever a file holds, it gives a sound table or an error that is not a panic's.
func FuzzTextFiles(f *testing.F) {
	for name, file := range savedFiles {
		f.Add(file.text, strings.HasSuffix(name, "jsonl"), int8(file.Header), int8(file.Footer))
	}
	for name, file := range doubtfulFiles {
		f.Add(file.text, strings.HasSuffix(name, "jsonl"), int8(0), int8(0))
	}
	f.Fuzz(func(t *testing.T, text string, isJSON bool, header, footer int8) {
		path := save(t, map[bool]string{false: "a.csv", true: "a.jsonl"}[isJSON], text)
		read, err := Read(t.Context(), path, Options{Threads: 1, Settings: table.Settings{Header: int(header), Footer: int(footer)}})
		if err == nil {
			show(t, read)
		} else if strings.Contains(err.Error(), "(runtime error") {
			t.Fatal(err)
		}
	})
}

func FuzzRowsSplitAsInEncodingCSV(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2", "\"a\"\"b\",\"c\nd\"\n,\n", "\"\"\n\"a,\"", "a,\"\"\"\"\n\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.NewReplacer(" ", "_", "\t", "_", "\r", "_").Replace(text) // only we trim these
		twin := csv.NewReader(strings.NewReader(text))
		twin.FieldsPerRecord = -1
		want, err := twin.ReadAll()
		if err != nil {
			return
		}
		var got [][]string
		d, block, whole := dialect{',', '\n'}, []byte(text), 0
		for at := 0; at < len(block); {
			cells, next, err := d.splitRow(nil, block, at)
			if err != nil {
				t.Fatal(err)
			}
			var row []string
			for _, cell := range cells {
				row = append(row, string(cell.in(block)))
			}
			if block[at] != '\n' {
				got = append(got, row)
			}
			if at = next; block[at-1] == '\n' {
				whole = at
			}
		}
		if !slices.EqualFunc(got, want, slices.Equal) || d.wholeRows(block) != whole {
			t.Errorf("got %q with %d bytes of whole rows, want %q with %d", got, d.wholeRows(block), want, whole)
		}
	})
}

func FuzzTheShortcutSplitsAsAnyRowIs(f *testing.F) {
	for _, seed := range []string{"a,,b\r\n1", "a\tb\t\n", " a b", "a\r\r\n", ",", "a\r"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, d := range []dialect{{',', '\n'}, {'\t', '\n'}, {' ', '\n'}, {';', '\r'}} {
			got, gotNext, _ := d.splitRow(nil, text, 0)
			want, wantNext, _ := d.splitAnyRow(nil, text, 0)
			if !slices.EqualFunc(got, want, func(a, b span) bool { return bytes.Equal(a.in(text), b.in(text)) }) || gotNext != wantNext {
				t.Errorf("%q: got %v up to %d, want %v up to %d", d.separator, got, gotNext, want, wantNext)
			}
		}
	})
}

func FuzzObjectsSplitAsInEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{}`, `{"a":1,"b":"\"\u00e9\\"}`, `{ "a" : [1, {"b":"]"}] , "":null}`, `{"a":{"x":-1e3},"b":true}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var want map[string]json.RawMessage
		if line = bytes.TrimSpace(line); json.Unmarshal(line, &want) != nil || want == nil || !utf8.Valid(line) || bytes.ContainsRune(line, '\n') {
			return
		}
		got := map[string]json.RawMessage{}
		err := eachMember(line, func(key, value []byte) error { got[string(key)] = value; return nil })
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %q and the error %v, want %q", got, err, want)
		}
	})
}

func FuzzNumbersReadAsInStrconv(f *testing.F) {
	for _, seed := range []string{"0", "-0", ".5", "5.", "-.", "123456789012345", "0.1234567890123456", "1e-400", "+1E5", "1.2.3", "--1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Trim(text, numerals+"+-.eE") != "" || text == "" || text == "." { // those two are missing values
			return
		}
		want, err := strconv.ParseFloat(text, 64)
		for _, mark := range []string{".", ","} {
			got, ok := notation{mark: mark[0]}.parse([]byte(strings.ReplaceAll(text, ".", mark)))
			if ok != (err == nil || math.IsInf(want, 0)) || ok && math.Float64bits(got) != math.Float64bits(want) {
				t.Errorf("with %q got %v, %v; want %v, %v", mark, got, ok, want, err)
			}
		}
	})
}
