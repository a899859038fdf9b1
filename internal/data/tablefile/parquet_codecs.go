package tablefile

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"
)

var errPageSize = errors.New("a page is not of the size that it claims")

// boundedCodecs unpack a page to no more than the size in its header. The library's own go on for
// as long as there is input, and so take whatever memory a file asks for.
var boundedCodecs = []compress.Codec{
	boundedCodec{&parquet.Snappy, unpackSnappy},
	boundedCodec{&parquet.Gzip, unpackGzip},
	boundedCodec{&parquet.Brotli, unpackBrotli},
	boundedCodec{&parquet.Zstd, unpackZstd},
	// LZ4 cannot unpack to more than 255 times its size, and the library stops there.
	boundedCodec{&parquet.Lz4Raw, parquet.Lz4Raw.Decode},
	boundedCodec{hadoopLZ4, hadoopLZ4.Decode},
}

var hadoopLZ4 = parquet.LookupCompressionCodec(format.Lz4)

type boundedCodec struct {
	compress.Codec
	unpack func(dst, src []byte) ([]byte, error)
}

// Decode is given a dst as long as the page claims to be.
func (c boundedCodec) Decode(dst, src []byte) ([]byte, error) {
	if len(src) == 0 { // as Spark writes a page of nulls
		return dst[:0], nil
	}
	page, err := c.unpack(dst[:len(dst):len(dst)], src)
	if err == nil && len(page) > len(dst) {
		return nil, errPageSize
	}
	return page, err
}

func unpackSnappy(dst, src []byte) ([]byte, error) {
	if size, err := snappy.DecodedLen(src); err != nil || size > len(dst) {
		return nil, errPageSize
	}
	return snappy.Decode(dst, src)
}

var zstdPages = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

func unpackZstd(dst, src []byte) ([]byte, error) {
	decoder, err := zstdPages()
	if err != nil {
		return nil, err
	}
	page, err := decoder.DecodeAll(src, dst[:0])
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return nil, errPageSize
	}
	return page, err
}

var (
	gzipReaders   = sync.Pool{New: func() any { return new(gzip.Reader) }}
	brotliReaders = sync.Pool{New: func() any { return brotli.NewReader(nil) }}
)

func unpackGzip(dst, src []byte) ([]byte, error)   { return unpackStream(&gzipReaders, dst, src) }
func unpackBrotli(dst, src []byte) ([]byte, error) { return unpackStream(&brotliReaders, dst, src) }

// unpackStream reads src to its end, where the checksum is, with a reader from a pool.
func unpackStream(readers *sync.Pool, dst, src []byte) ([]byte, error) {
	reader := readers.Get().(interface {
		io.Reader
		Reset(io.Reader) error
	})
	if err := reader.Reset(bytes.NewReader(src)); err != nil {
		return nil, err
	}
	var beyond [1]byte
	for size := 0; size <= len(dst); {
		room := dst[size:]
		if len(room) == 0 {
			room = beyond[:]
		}
		n, err := reader.Read(room)
		size += n
		if errors.Is(err, io.EOF) && size <= len(dst) {
			readers.Put(reader)
			return dst[:size], nil
		} else if err != nil && size <= len(dst) {
			return nil, err
		}
	}
	return nil, errPageSize
}
