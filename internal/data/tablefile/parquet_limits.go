package tablefile

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// parquetLimits holds the columns that will be read to the limits. It goes by the headers of their
// pages, since those are what the library allocates for, whatever the footer says.
type parquetLimits struct {
	*reading
	groups []format.RowGroup
	data   io.ReaderAt
	// unpacked adds up the pages checked so far.
	unpacked atomic.Int64
}

// check goes through every leaf of c, which is so many levels deep.
func (p *parquetLimits) check(c *parquet.Column, depth int) error {
	if depth > maxNesting {
		return tooDeep(p.Path)
	}
	for _, child := range c.Columns() {
		if err := p.check(child, depth+1); err != nil {
			return err
		}
	}
	if !c.Leaf() {
		return nil
	}
	for _, group := range p.groups {
		chunk := &group.Columns[c.Index()].MetaData
		// The library unpacks every row group with the codec of the first.
		if chunk.Codec == format.LZO || chunk.Codec != p.groups[0].Columns[c.Index()].MetaData.Codec {
			return fmt.Errorf("%s: column %q is compressed with LZO, or in several ways; save it with Snappy or zstd",
				p.Path, c.Path()[0])
		}
		if err := p.checkPages(chunk); err != nil {
			return err
		}
	}
	return nil
}

// checkPages reads the header of each page of a chunk, and skips the page.
func (p *parquetLimits) checkPages(chunk *format.ColumnMetaData) error {
	const usualHeaderBytes = 256
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	if start < 0 || chunk.TotalCompressedSize > p.size-start {
		return p.damaged("a column lies outside the file")
	}
	end := start + chunk.TotalCompressedSize
	buffered := bufio.NewReaderSize(nil, usualHeaderBytes)
	for start < end {
		buffered.Reset(io.NewSectionReader(p.data, start, end-start))
		source := new(thrift.CompactProtocol).NewReader(buffered)
		var header format.PageHeader
		if err := thrift.NewDecoder(source).Decode(&header); err != nil {
			return p.damaged(err)
		}
		start += int64(source.BytesRead()) + int64(header.CompressedPageSize)
		if header.CompressedPageSize < 0 || start > end {
			return p.damaged(errPageSize)
		}
		values := max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues,
			header.DictionaryPageHeader.V.NumValues)
		size := max(int64(header.UncompressedPageSize), int64(header.CompressedPageSize), valueBytes*int64(values))
		if err := p.checkUnpacked(p.unpacked.Add(size), p.size); err != nil {
			return err
		}
	}
	return nil
}
