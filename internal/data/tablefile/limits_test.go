package tablefile

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tandem-fs/tandem/internal/data/arrowipc"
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

func thriftOf(t *testing.T, value any) []byte {
	data, err := thrift.Marshal(new(thrift.CompactProtocol), value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func saveParquet(t *testing.T, pages []byte, metadata *format.FileMetaData) string {
	footer := thriftOf(t, metadata)
	return save(t, "a.parquet", "PAR1"+string(pages)+string(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))))+"PAR1")
}

func integers(name string) format.SchemaElement {
	return format.SchemaElement{Name: name, Type: thrift.New(format.Int32), RepetitionType: thrift.New(format.Required)}
}

// parquetOf writes a file of one column of integers and one page, whatever they claim.
func parquetOf(t *testing.T, rows int64, codec format.CompressionCodec, unpacked int32, page []byte) string {
	chunk := append(thriftOf(t, &format.PageHeader{
		UncompressedPageSize: unpacked, CompressedPageSize: int32(len(page)),
		DataPageHeader: thrift.New(format.DataPageHeader{NumValues: 1}),
	}), page...)
	return saveParquet(t, chunk, &format.FileMetaData{
		NumRows: rows,
		Schema: []format.SchemaElement{
			{Name: "table", NumChildren: thrift.New(int32(1))},
			integers("x"),
		},
		RowGroups: []format.RowGroup{{NumRows: rows, Columns: []format.ColumnChunk{{MetaData: format.ColumnMetaData{
			Type: format.Int32, Codec: codec, NumValues: 1, DataPageOffset: 4,
			TotalCompressedSize: int64(len(chunk)), TotalUncompressedSize: int64(unpacked),
		}}}}},
	})
}

func TestParquetIsHeldToTheLimits(t *testing.T) {
	seven := []byte{7, 0, 0, 0}
	expect(t, parquetOf(t, 1, format.Uncompressed, 4, seven), Options{}, "x number: 7")
	expectError(t, parquetOf(t, maxRows+1, format.Uncompressed, 4, seven), Options{}, "limit of 100000000 rows")
	expectError(t, parquetOf(t, maxRows, format.Uncompressed, 4, seven), Options{}, unpacksTooFar)
	expectError(t, parquetOf(t, 1, format.Snappy, 1<<30, seven), Options{}, unpacksTooFar)
}

func TestADamagedLZ4PageIsRefused(t *testing.T) {
	long, err := parquet.Lz4Raw.Encode(nil, make([]byte, 1<<16))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range [][]byte{long, {0xff, 0xff}} {
		expectError(t, parquetOf(t, 1, format.Lz4Raw, 4, page), Options{}, errPageSize.Error())
	}
}

func TestWideParquetNamesItsLimit(t *testing.T) {
	schema := []format.SchemaElement{{Name: "table", NumChildren: thrift.New(int32(maxParquetColumns + 1))}}
	for i := range maxParquetColumns + 1 {
		schema = append(schema, integers(fmt.Sprint(i)))
	}
	expectError(t, saveParquet(t, nil, &format.FileMetaData{Schema: schema}), Options{}, "limit of 65535 columns")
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
	schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: arrow.Null}}, nil)
	for rows, message := range map[int]string{maxRows: unpacksTooFar, maxRows + 1: "limit of 100000000 rows"} {
		data, err := arrowipc.Encode(array.NewRecord(schema, []arrow.Array{array.NewNull(rows)}, int64(rows)), 0)
		if err != nil {
			t.Fatal(err)
		}
		expectError(t, save(t, "a.arrows", string(data)), Options{}, message)
	}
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
