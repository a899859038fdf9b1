// Package arrowipc reads and writes Arrow IPC streams held in memory. It checks the lengths that
// the Arrow library trusts, so that damaged bytes are an error and not a huge allocation.
package arrowipc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

const (
	fileMagic    = "ARROW1"
	continuation = 0xFFFFFFFF
)

// ErrTooLarge says that the buffers claim more bytes than Decode was to allow.
var ErrTooLarge = errors.New("the Arrow buffers claim too many bytes")

var errTruncated = errors.New("the Arrow data is cut short, or is not Arrow IPC")

// Encode returns a stream of one record. sizeHint is a guess at its length.
func Encode(record arrow.Record, sizeHint int) ([]byte, error) {
	out := bytes.NewBuffer(make([]byte, 0, sizeHint))
	w := ipc.NewWriter(out, ipc.WithSchema(record.Schema()))
	if err := errors.Join(w.Write(record), w.Close()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// Decode returns the schema and records of a stream, or of a file, which is a stream between a
// magic word and an index. Past maxBytes of decompressed buffers, the error is ErrTooLarge.
// The records share no memory with data, and are left to the garbage collector.
func Decode(data []byte, maxBytes int) (*arrow.Schema, []arrow.Record, error) {
	left := bounded(maxBytes)
	r, err := open(data, &left)
	if err != nil {
		return nil, nil, err
	}
	var records []arrow.Record
	for r.Next() {
		r.Record().Retain()
		records = append(records, r.Record())
	}
	if left < 0 {
		return nil, nil, ErrTooLarge
	}
	return r.Schema(), records, r.Err()
}

// Schema decodes only the schema of a stream or file.
func Schema(data []byte) (*arrow.Schema, error) {
	r, err := open(data, new(bounded))
	if err != nil {
		return nil, err
	}
	return r.Schema(), nil
}

func open(data []byte, left *bounded) (*ipc.Reader, error) {
	if bytes.HasPrefix(data, []byte(fileMagic)) {
		end := len(data) - len(fileMagic) - 4
		if end < len(fileMagic) || !bytes.HasSuffix(data, []byte(fileMagic)) {
			return nil, errTruncated
		}
		end -= int(binary.LittleEndian.Uint32(data[end:]))
		start := 8
		for start+8 <= end && binary.LittleEndian.Uint64(data[start:]) == 0 {
			start += 8 // some writers pad the magic word to 64 bytes
		}
		if end < start {
			return nil, errTruncated
		}
		data = data[start:end]
	}
	return ipc.NewReaderFromMessageReader(&messages{rest: data}, ipc.WithAllocator(left))
}

// messages is an ipc.MessageReader that slices its input where the library's would copy it.
type messages struct{ rest []byte }

func (m *messages) Retain()  {}
func (m *messages) Release() {}

func (m *messages) Message() (*ipc.Message, error) {
	if len(m.rest) == 0 {
		return nil, io.EOF
	}
	word, err := m.take(4)
	if err == nil && binary.LittleEndian.Uint32(word.Bytes()) == continuation {
		word, err = m.take(4)
	}
	if err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(word.Bytes())
	if size == 0 {
		if len(m.rest) > 0 {
			return nil, errors.New("bytes follow the end of the Arrow stream")
		}
		return nil, io.EOF
	}
	meta, err := m.take(int64(size))
	if err != nil {
		return nil, err
	}
	head := ipc.NewMessage(meta, memory.NewBufferBytes(nil))
	if head.Type() == ipc.MessageSchema {
		if err := checkSchema(meta.Bytes()); err != nil {
			return nil, err
		}
	}
	body, err := m.take(head.BodyLen())
	if err != nil {
		return nil, err
	}
	return ipc.NewMessage(meta, body), nil
}

func (m *messages) take(n int64) (*memory.Buffer, error) {
	if n < 0 || n > int64(len(m.rest)) {
		return nil, errTruncated
	}
	taken := m.rest[:n:n]
	m.rest = m.rest[n:]
	return memory.NewBufferBytes(taken), nil
}

// bounded is a memory.Allocator with so many bytes left. The library turns its panic into an error.
type bounded int

func (left *bounded) Allocate(size int) []byte {
	const padding = 64 // the library rounds sizes up to this
	*left -= bounded(max(size-padding, 0))
	if *left < 0 {
		panic(ErrTooLarge)
	}
	return make([]byte, size)
}

func (left *bounded) Reallocate(size int, old []byte) []byte {
	grown := left.Allocate(size)
	copy(grown, old)
	return grown
}

func (*bounded) Free([]byte) {}
