package dataset

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/table"
)

var update = flag.Bool("update", false, "write the fixtures of the current format")

func checked[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func smallDataset() *Dataset {
	return &Dataset{
		Header: Header{Label: "class", ID: "id", Classes: []string{"no", "yes"}},
		Rows:   Rows{Labels: []int32{1, 0, 1}, Partitions: [][]uint16{{0, 2, 1}, {1, 0, 2}}},
		Columns: []*table.Column{
			table.NewNumbers("dose", []float64{1.5, math.NaN(), -2}),
			table.NewTexts("city", []string{"Zürich", "", "Oslo"}),
			table.NewBags("words", []map[string]float64{{"b": 2, "a": 0.5}, nil, {"a": 1}}),
			table.NewTexts("blank", []string{"", "", ""}),
		},
	}
}

// fixture returns a stored object of format 1. With -update it first stores current.
func fixture(t *testing.T, name string, current []byte) []byte {
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, current, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return checked(os.ReadFile(path))
}

// sameColumns compares by text, in which NaN equals itself.
func sameColumns(a, b []*table.Column) bool {
	for i := range min(len(a), len(b)) {
		if fmt.Sprint(*a[i]) != fmt.Sprint(*b[i]) {
			return false
		}
	}
	return len(a) == len(b)
}

// checkFixtures reads a dataset of one shard from what Write stores now, and from three fixtures.
func checkFixtures(t *testing.T, want *Dataset, manifestFile, rowsFile, shardFile string) {
	ctx, store := t.Context(), new(blob.Memory)
	ref := checked(Write(ctx, store, want, 1))
	written := checked(ReadManifest(ctx, store, ref))
	current := [3][]byte{checked(store.Get(ctx, ref)), checked(store.Get(ctx, written.RowsRef)), checked(store.Get(ctx, written.Shards[0]))}
	stored := [3][]byte{fixture(t, manifestFile, current[0]), fixture(t, rowsFile, current[1]), fixture(t, shardFile, current[2])}
	for _, objects := range [][3][]byte{current, stored} {
		m := checked(decodeManifest(objects[0]))
		rows, columns := checked(m.decodeRows(objects[1])), checked(m.decodeShard(objects[2], 0))
		if !reflect.DeepEqual(m.Header, want.Header) || !reflect.DeepEqual(*rows, want.Rows) || !sameColumns(columns, want.Columns) {
			t.Errorf("got %+v, %+v and %+v", m.Header, rows, columns)
		}
	}
}

func TestPreparedDataOfFormat1IsRead(t *testing.T) {
	checkFixtures(t, smallDataset(), "manifest-1.json", "rows-1.arrows", "shard-1.arrows")
}

func TestOptionalFieldsOfFormat1AreRead(t *testing.T) {
	want := smallDataset()
	want.Header.Category, want.Header.Categories = "site", []string{"north", "south"}
	want.Header.Features, want.Header.Source = []byte(`{"a":1}`), []byte(`{"b":2}`)
	want.Rows.Units, want.Rows.Judges, want.Rows.Weights = []int32{0, -1, 0}, []int32{2, Drawn, 0}, []float64{1, 0, 2}
	want.Rows.Categories = []int32{1, -1, 0}
	want.Columns = want.Columns[2:3]
	want.Columns[0].Graphs = [][]byte{[]byte("first"), {}, []byte("third")}
	checkFixtures(t, want, "optional-manifest-1.json", "optional-rows-1.arrows", "layer-1.arrows")
}

func TestProbabilitiesOfFormat1AreRead(t *testing.T) {
	want := [][]float64{{0.1, 0.9}, {1, 0x1p-1000}}
	current := EncodeProbabilities("ask", want)
	for _, data := range [][]byte{current, fixture(t, "probabilities-1.arrows", current)} {
		if id, got, err := DecodeProbabilities(data); id != "ask" || !reflect.DeepEqual(got, want) {
			t.Errorf("got %q, %v and the error %v", id, got, err)
		}
	}
}

func TestMarginsOfFormat1AreRead(t *testing.T) {
	want := [][]float32{{0.5, -0x1p-100, 0}, {1, -1, 0.25}}
	current := EncodeMargins("ask", want)
	for _, data := range [][]byte{current, fixture(t, "margins-1.arrows", current)} {
		if id, got, err := DecodeMargins(data); id != "ask" || !reflect.DeepEqual(got, want) {
			t.Errorf("got %q, %v and the error %v", id, got, err)
		}
	}
}

func TestShardsAreTheSameOnAnyThreadCount(t *testing.T) {
	const rows = shardBytes / 8 / 2
	data := &Dataset{Header: Header{Classes: []string{"a"}}, Rows: Rows{Labels: make([]int32, rows)}}
	for i := range 5 {
		numbers := make([]float64, rows)
		numbers[i] = 1
		data.Columns = append(data.Columns, table.NewNumbers(fmt.Sprint("x", i), numbers))
	}
	store := new(blob.Memory)
	ref := checked(Write(t.Context(), store, data, 8))
	if alone := checked(Write(t.Context(), new(blob.Memory), data, 1)); alone != ref {
		t.Errorf("one thread wrote %v and eight wrote %v", alone, ref)
	}
	m := checked(ReadManifest(t.Context(), store, ref))
	var columns []*table.Column
	for shard := range m.Shards {
		columns = append(columns, checked(m.ReadShard(t.Context(), store, shard))...)
	}
	if len(m.Shards) != 3 || !reflect.DeepEqual(columns, data.Columns) {
		t.Errorf("%d shards gave back other columns", len(m.Shards))
	}
}

func TestOtherFormatsAndObjectsAreRefusedByName(t *testing.T) {
	block := EncodeMargins("ask", [][]float32{{1}})
	_, manifestErr := decodeManifest([]byte(`{"format": 2, "rows": "many"}`))
	_, _, versionErr := DecodeMargins(bytes.Replace(block, []byte("\x01\x00\x00\x001\x00"), []byte("\x01\x00\x00\x007\x00"), 1))
	_, objectErr := new(Manifest).decodeRows(block)
	for want, err := range map[string]error{"format 2": manifestErr, "format 7": versionErr, `"margins"`: objectErr} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %s", err, want)
		}
	}
}
