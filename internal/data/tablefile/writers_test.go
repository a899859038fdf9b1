package tablefile

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// written gives the path of a file that testdata/writers/generate.py made.
func written(name string) string { return filepath.Join("testdata", "writers", name) }

func without(names ...string) Options {
	return Options{Skip: func(name string) bool { return slices.Contains(names, name) }}
}

func TestWhatPolarsWritesIsRead(t *testing.T) {
	want := []string{
		"view text: short||longer than twelve bytes",
		"category text: a||b",
		"enum text: high||low",
		"flag number: 1||0",
		"day text: 2024-02-29||1969-01-01",
		"signed number: 1||-18446744073709552000",
		"unsigned number: 2||1.7014118346046923e+38",
		"nothing number: ||",
	}
	words := []string{"words bag: a=2||", "tags bag: b=1||a=1 b=1", "pair bag: a=1 b=1||c=2", "fields bag: x=1 y=0.5||y=2"}
	expect(t, written("polars.jsonl"), Options{}, slices.Concat(want, words)...)
	typed := slices.Concat(want, words, []string{
		"clock text: 08:30:00||23:59:59.000005",
		"local text: 2024-02-29T08:30:00||1969-01-01T00:00:00",
		"instant text: 2024-02-29T07:30:00Z||1968-12-31T23:00:00Z",
		"wait number: 90000000||-86400000000",
		"price number: 1.5||-100",
		"half number: 1.5||-0.000030517578125",
		"counts bag: a=2||",
		"wide bag: n=-3||n=4",
	})
	for _, name := range []string{"polars.parquet", "polars.arrow", "polars.arrows"} {
		expect(t, written(name), without("vector"), typed...)
		expect(t, written(name), only("signed", table.Text), "signed text: 1||-18446744073709551616")
		expectError(t, written(name), Options{}, `column "vector" has the type`, "data.exclude")
	}
	expect(t, written("polars.csv"), Options{KeepBlankRows: true}, want...)
}

func TestWhatDuckDBWritesIsRead(t *testing.T) {
	want := []string{
		"text text: a", "enum text: low", "flag number: 1", "day text: 2024-02-29", "short number: 1.5",
		"long number: -2.25", "huge number: -18446744073709552000", "key text: 123e4567-e89b-12d3-a456-426614174000",
		"nothing number: ",
	}
	expect(t, written("duckdb.csv"), Options{}, want...)
	want = append(want, "words bag: a=2", "counts bag: a=2", "fields bag: x=0.5")
	expect(t, written("duckdb.jsonl"), Options{}, want...)
	want = append(want, "clock text: 08:30:00", "local text: 2024-02-29T08:30:00",
		"instant text: 2024-02-29T07:30:00Z", "wait number: 86490000000")
	for _, name := range []string{"duckdb.parquet", "duckdb.arrow"} {
		expect(t, written(name), without("age", "bytes"), want...)
		expectError(t, written(name), without("bytes"), `column "age" has the type interval with months`)
		expectError(t, written(name), without("age"), `column "bytes"`, "is not UTF-8 text", "data.exclude")
	}
}

func TestACategoricalOfNumbersIsCategoriesUnlessNumbersAreAskedFor(t *testing.T) {
	for _, name := range []string{"pandas.parquet", "pandas-only.parquet", "pandas.feather"} {
		expect(t, written(name), Options{},
			"ward text: 11||2", "grade text: 0.5|1|0.5", "count number: 11|7|2", "half number: 1||4")
		expect(t, written(name), only("ward", table.Number), "ward number: 11||2")
	}
}

func TestACopiedArrowSchemaIsMatchedByName(t *testing.T) {
	data := load(t, "writers/pandas.parquet")
	original, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	schema, _ := original.Lookup("ARROW:schema")
	type row struct {
		Count int64 `parquet:"count"`
		Ward  int64 `parquet:"ward"`
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, []row{{7, 11}}, parquet.KeyValueMetadata("ARROW:schema", schema)); err != nil {
		t.Fatal(err)
	}
	expect(t, save(t, "a.parquet", file.String()), Options{}, "count number: 7", "ward text: 11")
}

func TestArrowsNewerTypesAreRead(t *testing.T) {
	const key = "123e4567-e89b-12d3-a456-426614174000"
	want := []string{
		"short number: 1.5||-100", "long number: 1.5||-100", "key text: " + key + "||" + key, "ward text: 11||2",
	}
	expect(t, written("pyarrow.parquet"), Options{}, want...)
	expect(t, written("pyarrow.arrow"), Options{}, append(want, "runs text: a|a|")...)
}

func TestLengthsOfTimeNameTheirUnit(t *testing.T) {
	for _, name := range []string{"polars.parquet", "polars.arrow", "duckdb.parquet", "duckdb.arrow"} {
		read, err := Read(t.Context(), written(name), only("wait", ""))
		if err != nil {
			t.Fatal(err)
		}
		if unit := read.Columns[0].Unit; unit != "microseconds" {
			t.Errorf("%s: got the unit %q", name, unit)
		}
	}
}

func TestFixedValuesCanBeReadAsTheFirstReleaseReadThem(t *testing.T) {
	opts := only("half", table.Text)
	expect(t, written("pandas.parquet"), opts, "half text: 1||4")
	opts.FixedAsBytes = true
	expect(t, written("pandas.parquet"), opts, "half text: \x00\x3c||\x00\x44")
}

func TestEveryHalfFloatHasItsValue(t *testing.T) {
	halves := halfScalars(func(i int) uint16 { return uint16(i) })
	// From 0 up, each is one step above the last. The step doubles every 1,024 after the first 2,048.
	const infinity, sign = 0x7c00, 0x8000
	want := 0.0
	for bits := range infinity {
		if halves.number(bits) != want || halves.number(sign|bits) != -want {
			t.Fatalf("%#x is %v, want %v", bits, halves.number(bits), want)
		}
		want += math.Ldexp(1, max(bits/1024, 1)-25)
	}
	if !math.IsInf(halves.number(infinity), 1) || !math.IsNaN(halves.number(infinity+1)) {
		t.Error("infinity or NaN is a number")
	}
}

func TestAnOldListOfStructsIsNotTakenForAMap(t *testing.T) {
	type point struct{ X, Y int32 }
	type row struct{ Path []point }
	var file bytes.Buffer
	if err := parquet.Write(&file, []row{{Path: []point{{1, 2}}}}); err != nil {
		t.Fatal(err)
	}
	path := save(t, "a.parquet", file.String())
	expectError(t, path, Options{}, `column "Path" has the type list of`)
	expect(t, path, only("Path", table.Bag), "Path bag: 1=2") // as a model that was trained on it asks
}

func TestEncryptedParquetIsCalledSo(t *testing.T) {
	expectError(t, save(t, "a.parquet", "PARE\x00\x00\x00\x00PARE"), Options{}, "is encrypted")
}

func TestNoDamagedByteTakesMuchMemory(t *testing.T) {
	for _, name := range []string{"polars.arrow", "polars.arrows", "polars.parquet"} {
		data := load(t, filepath.Join("writers", name))
		path := save(t, name, "")
		for at := 0; at < len(data); at += 7 {
			damaged := bytes.Clone(data)
			damaged[at] ^= 0x70
			if err := os.WriteFile(path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			used := allocatedBy(func() {
				if read, err := Read(t.Context(), path, without("vector")); err == nil {
					show(t, read)
				}
			})
			if used > 2*freeBytes {
				t.Errorf("%s, damaged at %d, took %d bytes", name, at, used)
			}
		}
	}
}
