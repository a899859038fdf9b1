package tablefile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// parquetLimits holds the columns that will be read to the limits, by the sizes in the file's footer.
type parquetLimits struct {
	*reading
	groups []format.RowGroup
	data   io.ReaderAt
	// unpacked adds up the columns checked so far.
	unpacked int64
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
		const huge = 1 << 56 // past any limit, and too small to overflow
		p.unpacked += max(min(chunk.TotalUncompressedSize, huge), valueBytes*min(max(chunk.NumValues, 0), huge))
		if err := p.checkUnpacked(p.unpacked, p.size); err != nil {
			return err
		}
		if c.Compression().CompressionCodec() != format.Lz4Raw {
			continue
		}
		if err := p.checkLZ4(chunk); err != nil {
			return p.damaged(err)
		}
	}
	return nil
}

var errPageSize = errors.New("a page is not of the size that it claims")

// checkLZ4 unpacks a chunk's pages on trial. Only LZ4 needs this: the library takes any error of
// that codec for a short buffer, and doubles the buffer until memory runs out.
func (p *parquetLimits) checkLZ4(chunk *format.ColumnMetaData) error {
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	pages := bufio.NewReader(io.NewSectionReader(p.data, start, chunk.TotalCompressedSize))
	headers := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(pages))
	var page bytes.Buffer
	for {
		if _, err := pages.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
		var header format.PageHeader
		if err := headers.Decode(&header); err != nil {
			return err
		}
		page.Reset()
		if _, err := io.CopyN(&page, pages, int64(header.CompressedPageSize)); err != nil {
			return err
		}
		v2 := header.DataPageHeaderV2.V
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			continue
		}
		if int64(header.UncompressedPageSize) > maxUnpacked(p.size) {
			return errPageSize
		}
		levels := v2.DefinitionLevelsByteLength + v2.RepetitionLevelsByteLength // which are not compressed
		unpacked := make([]byte, header.UncompressedPageSize-levels)
		if _, err := lz4.UncompressBlock(page.Bytes()[levels:], unpacked); err != nil {
			return errPageSize
		}
	}
}
