package tablefile

import (
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

func thriftOf(t *testing.T, value any) []byte {
	data, err := thrift.Marshal(new(thrift.CompactProtocol), value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func saveParquet(t *testing.T, pages []byte, metadata *format.FileMetaData) string {
	footer := thriftOf(t, metadata)
	footer = binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))
	return save(t, "a.parquet", "PAR1"+string(pages)+string(footer)+"PAR1")
}

func integers(name string) format.SchemaElement {
	return format.SchemaElement{Name: name, Type: thrift.New(format.Int32), RepetitionType: thrift.New(format.Required)}
}

// onePage is a file of one column of integers and one page. Its footer says that the page unpacks to 4 bytes.
type onePage struct {
	// total is the footer's count of rows, and rows that of its one group.
	total, rows int64
	codec       format.CompressionCodec
	// unpacked and values are what the page's header claims.
	unpacked, values int32
	page             []byte
}

var seven = onePage{total: 1, rows: 1, unpacked: 4, values: 1, page: []byte{7, 0, 0, 0}}

func (f onePage) save(t *testing.T) string {
	chunk := append(thriftOf(t, &format.PageHeader{
		UncompressedPageSize: f.unpacked, CompressedPageSize: int32(len(f.page)),
		DataPageHeader: thrift.New(format.DataPageHeader{NumValues: f.values}),
	}), f.page...)
	return saveParquet(t, chunk, &format.FileMetaData{
		NumRows: f.total,
		Schema: []format.SchemaElement{
			{Name: "table", NumChildren: thrift.New(int32(1))},
			integers("x"),
		},
		RowGroups: []format.RowGroup{{NumRows: f.rows, Columns: []format.ColumnChunk{{MetaData: format.ColumnMetaData{
			Type: format.Int32, Codec: f.codec, NumValues: 1, DataPageOffset: 4,
			TotalCompressedSize: int64(len(chunk)), TotalUncompressedSize: 4,
		}}}}},
	})
}

// allocatedBy counts the bytes that do allocates.
func allocatedBy(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestParquetIsHeldToTheLimitsWhateverItsFooterSays(t *testing.T) {
	expect(t, seven.save(t), Options{}, "x number: 7")
	for _, c := range []struct {
		change  func(f *onePage)
		message string
	}{
		{func(f *onePage) { f.total, f.rows = maxRows+1, maxRows+1 }, "limit of 100000000 rows"},
		{func(f *onePage) { f.total, f.rows = maxRows, maxRows }, unpacksTooFar},
		{func(f *onePage) { f.unpacked = 1 << 30 }, unpacksTooFar},
		{func(f *onePage) { f.values = math.MaxInt32 }, unpacksTooFar},
		{func(f *onePage) { f.total = 2 }, "claims both 1 and 2 rows"},
		{func(f *onePage) { f.codec = format.LZO }, `column "x" is compressed with LZO`},
	} {
		file := seven
		c.change(&file)
		expectError(t, file.save(t), Options{}, c.message)
	}
}

func TestRowGroupsOfDifferentCodecsAreRefused(t *testing.T) {
	group := func(codec format.CompressionCodec) format.RowGroup {
		chunk := format.ColumnMetaData{Type: format.Int32, Codec: codec, DataPageOffset: 4}
		return format.RowGroup{Columns: []format.ColumnChunk{{MetaData: chunk}}}
	}
	expectError(t, saveParquet(t, nil, &format.FileMetaData{
		Schema:    []format.SchemaElement{{Name: "table", NumChildren: thrift.New(int32(1))}, integers("x")},
		RowGroups: []format.RowGroup{group(format.Uncompressed), group(format.Snappy)},
	}), Options{}, `column "x"`, "in several ways")
}

func TestParquetWithoutATotalHasTheRowsOfItsGroups(t *testing.T) {
	file := seven
	file.total = 0
	expect(t, file.save(t), Options{}, "x number: 7")
}

func TestAPageIsNotUnpackedPastItsHeader(t *testing.T) {
	const size = 64 << 20
	zeros := make([]byte, size)
	for _, codec := range []format.CompressionCodec{format.Snappy, format.Gzip, format.Brotli, format.Zstd} {
		file := seven
		file.codec = codec
		var err error
		file.page, err = parquet.LookupCompressionCodec(codec).Encode(nil, zeros)
		if err != nil {
			t.Fatal(err)
		}
		path := file.save(t)
		if used := allocatedBy(func() { expectError(t, path, Options{}, errPageSize.Error()) }); used > size/4 {
			t.Errorf("%v took %d bytes", codec, used)
		}
	}
}

func TestADamagedLZ4PageIsRefused(t *testing.T) {
	long, err := parquet.Lz4Raw.Encode(nil, make([]byte, 1<<16))
	if err != nil {
		t.Fatal(err)
	}
	file := seven
	for _, file.codec = range []format.CompressionCodec{format.Lz4Raw, format.Lz4} {
		for _, file.page = range [][]byte{long, {0xff, 0xff}} {
			expectError(t, file.save(t), Options{}, "is damaged")
		}
	}
}

func TestLZ4IsReadInHadoopsFrames(t *testing.T) {
	block, err := parquet.Lz4Raw.Encode(nil, seven.page)
	if err != nil {
		t.Fatal(err)
	}
	file := seven
	file.codec = format.Lz4
	file.page = append([]byte{0, 0, 0, 4, 0, 0, 0, byte(len(block))}, block...)
	expect(t, file.save(t), Options{}, "x number: 7")
}

func TestAPageOfNullsMayHaveNoBytesToUnpack(t *testing.T) {
	twoNulls := []byte{2 << 1, 0} // a run of definition levels
	chunk := append(thriftOf(t, &format.PageHeader{
		Type: format.DataPageV2, UncompressedPageSize: 2, CompressedPageSize: 2,
		DataPageHeaderV2: thrift.New(format.DataPageHeaderV2{
			NumValues: 2, NumNulls: 2, NumRows: 2, DefinitionLevelsByteLength: 2,
		}),
	}), twoNulls...)
	x := integers("x")
	x.RepetitionType = thrift.New(format.Optional)
	for _, codec := range boundedCodecs {
		expect(t, saveParquet(t, chunk, &format.FileMetaData{
			NumRows: 2,
			Schema:  []format.SchemaElement{{Name: "table", NumChildren: thrift.New(int32(1))}, x},
			RowGroups: []format.RowGroup{{NumRows: 2, Columns: []format.ColumnChunk{{MetaData: format.ColumnMetaData{
				Type: format.Int32, Codec: codec.CompressionCodec(), NumValues: 2, DataPageOffset: 4,
				TotalCompressedSize: int64(len(chunk)),
			}}}}},
		}), Options{}, "x number: |")
	}
}

func TestWideParquetNamesItsLimit(t *testing.T) {
	schema := []format.SchemaElement{{Name: "table", NumChildren: thrift.New(int32(maxParquetColumns + 1))}}
	for i := range maxParquetColumns + 1 {
		schema = append(schema, integers(fmt.Sprint(i)))
	}
	expectError(t, saveParquet(t, nil, &format.FileMetaData{Schema: schema}), Options{}, "limit of 65535 columns")
}
