package tablefile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/parquet-go/parquet-go"
)

const unpacksTooFar = "unpacks to more than the limit"

func TestPackedTextIsHeldToTheLimit(t *testing.T) {
	const piece = 4 << 20
	comment := append(bytes.Repeat([]byte("#"), piece-1), '\n')
	for _, name := range []string{"a.svm.gz", "a.svm.zst"} {
		// Both compressions allow one stream after another.
		bomb := bytes.Repeat(pack(t, name, bytes.NewReader(comment)), 1000)
		expectError(t, save(t, name, string(bomb)), Options{}, unpacksTooFar)
	}
}

func TestAPackedBombIsRefusedBeforeItsRowsAreRead(t *testing.T) {
	rows := pack(t, "a.csv.zst", bytes.NewReader(bytes.Repeat([]byte("1,a\n"), 1<<20)))
	faulty := pack(t, "a.csv.zst", strings.NewReader("x,c\n1,a,b,c\n"))
	expectError(t, save(t, "a.csv.zst", string(faulty)+string(bytes.Repeat(rows, 100))), Options{}, unpacksTooFar)
}

func TestAWorkbookIsHeldToTheLimit(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 1 << 40})
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	expectError(t, save(t, "a.xlsx", bomb.String()), Options{}, unpacksTooFar)
}

func TestSparseARFFIsHeldToTheLimit(t *testing.T) {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, "@attribute %d {a}\n", i)
	}
	expectError(t, save(t, "a.arff", text.String()+"@data\n"+strings.Repeat("{}\n", 10_000)), Options{}, unpacksTooFar)
}

func TestNestingIsHeldToTheLimit(t *testing.T) {
	node, kind := parquet.Int(32), arrow.DataType(arrow.Null)
	for range maxNesting {
		node, kind = parquet.Group{"x": node}, arrow.StructOf(arrow.Field{Name: "x", Type: kind})
	}
	var file bytes.Buffer
	if err := parquet.NewWriter(&file, parquet.NewSchema("table", parquet.Group{"x": node})).Close(); err != nil {
		t.Fatal(err)
	}
	expectError(t, save(t, "a.parquet", file.String()), Options{}, "nested deeper")
	if depth := arrowDepth(kind); depth != maxNesting+1 {
		t.Errorf("got the depth %d", depth)
	}
}

func TestArrowIsHeldToTheLimits(t *testing.T) {
	for rows, message := range map[int]string{maxRows: unpacksTooFar, maxRows + 1: "limit of 100000000 rows"} {
		expectError(t, saveArrow(t, array.NewNull(rows)), Options{}, message)
	}
	zeros := array.NewData(arrow.PrimitiveTypes.Int64, freeBytes/8+100,
		[]*memory.Buffer{nil, memory.NewBufferBytes(make([]byte, freeBytes+800))}, nil, 0, 0)
	skipAll := Options{Skip: func(string) bool { return true }} // which leaves only the buffers to count
	expectError(t, saveArrow(t, array.MakeFromData(zeros), ipc.WithZstd()), skipAll, unpacksTooFar)

	offsets := memory.NewBufferBytes(arrow.GetBytes([]int32{0, math.MaxInt32}))
	nulls := []arrow.ArrayData{array.NewNull(math.MaxInt32).Data()}
	list := array.NewData(arrow.ListOf(arrow.Null), 1, []*memory.Buffer{nil, offsets}, nulls, 0, 0)
	expectError(t, saveArrow(t, array.MakeFromData(list)), Options{}, unpacksTooFar)
}

// saveArrow writes a stream of one column.
func saveArrow(t *testing.T, x arrow.Array, opts ...ipc.Option) string {
	schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: x.DataType(), Nullable: true}}, nil)
	var stream bytes.Buffer
	w := ipc.NewWriter(&stream, append(opts, ipc.WithSchema(schema))...)
	batch := array.NewRecordBatch(schema, []arrow.Array{x}, int64(x.Len()))
	if err := errors.Join(w.Write(batch), w.Close()); err != nil {
		t.Fatal(err)
	}
	return save(t, "a.arrows", stream.String())
}

func TestCellsAreHeldToTheLimit(t *testing.T) {
	long := strings.Repeat("x", maxCellBytes+1)
	var file bytes.Buffer
	if err := WriteParquet(&file, []*table.Column{table.NewTexts("x", []string{long})}); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string]string{"a.svm": long, "a.arff": "@attribute x string\n@data\n" + long, "a.parquet": file.String()} {
		expectError(t, save(t, name, data), Options{}, "a cell is longer than the limit")
	}
}
