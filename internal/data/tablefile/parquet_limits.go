package tablefile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync/atomic"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// A parquetGuard holds a file's pages to the limits before the library sees them. The library
// allocates whatever a page claims or unpacks to, and without end for a damaged LZ4 page.
type parquetGuard struct {
	*reading
	file     *parquet.File
	data     io.ReaderAt
	unpacked atomic.Int64
}

var errPageSize = errors.New("a page is not of the size that it claims")

// check goes through the pages of every leaf of c, which is so many levels deep.
func (g *parquetGuard) check(c *parquet.Column, depth int) error {
	if depth > maxNesting {
		return tooDeep(g.Path)
	}
	for _, child := range c.Columns() {
		if err := g.check(child, depth+1); err != nil {
			return err
		}
	}
	if !c.Leaf() {
		return nil
	}
	for _, group := range g.file.Metadata().RowGroups {
		if err := g.checkChunk(&group.Columns[c.Index()].MetaData); err != nil {
			return err
		}
	}
	return nil
}

func (g *parquetGuard) checkChunk(chunk *format.ColumnMetaData) error {
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	pages := bufio.NewReader(io.NewSectionReader(g.data, start, chunk.TotalCompressedSize))
	headers := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(pages))
	var page bytes.Buffer
	for _, err := pages.Peek(1); err == nil; _, err = pages.Peek(1) {
		var h format.PageHeader
		if err := headers.Decode(&h); err != nil {
			return g.damaged(err)
		}
		v2 := h.DataPageHeaderV2.V
		values := max(h.DataPageHeader.V.NumValues, v2.NumValues, h.DictionaryPageHeader.V.NumValues, 0)
		if err := g.checkUnpacked(g.unpacked.Add(max(int64(h.UncompressedPageSize), valueBytes*int64(values))), g.size); err != nil {
			return err
		}
		page.Reset()
		if _, err := io.CopyN(&page, pages, int64(h.CompressedPageSize)); err != nil {
			return g.damaged(err)
		}
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			continue
		}
		levels := int(v2.DefinitionLevelsByteLength + v2.RepetitionLevelsByteLength) // which are not compressed
		if !unpacksWithin(chunk.Codec, page.Bytes()[levels:], int(h.UncompressedPageSize)-levels) {
			return g.damaged(errPageSize)
		}
	}
	return nil
}

// unpacksWithin tries the codecs in which a few bytes can stand for any number.
func unpacksWithin(codec format.CompressionCodec, packed []byte, size int) bool {
	switch codec {
	case format.Lz4Raw:
		_, err := lz4.UncompressBlock(packed, make([]byte, size))
		return err == nil
	case format.Zstd:
		_, err := zstdWithinRoom.DecodeAll(packed, make([]byte, 0, size))
		return err == nil
	case format.Brotli:
		n, _ := io.CopyN(io.Discard, brotli.NewReader(bytes.NewReader(packed)), int64(size)+1)
		return n <= int64(size)
	}
	return true
}

// zstdWithinRoom fails where it would have to grow its output.
var zstdWithinRoom, _ = zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true))
